# What is installed, in the components tools, analyser, gui and dev. The programs find each other and their data by relative
# paths, so those folders are fixed and the tree can be moved.

set(here "${PROJECT_SOURCE_DIR}/packaging")
set(made "${PROJECT_BINARY_DIR}/packaging")
set(NDTUNE_MAINTAINER "NDTune maintainers <maintainers@ndtune.example.org>" CACHE STRING "Who answers for the packages")

file(READ "${here}/licences/summary.txt" summary)
file(READ "${here}/licences/MIT.txt" licence)
file(WRITE "${made}/copyright" "${summary}${licence}")

# Debian wants manuals and changelogs compressed, with no name or date inside.
function(ndtune_install_compressed file destination component)
    get_filename_component(name "${file}" NAME)
    file(MAKE_DIRECTORY "${made}/${component}")
    execute_process(COMMAND gzip -9nc "${file}" OUTPUT_FILE "${made}/${component}/${name}.gz" COMMAND_ERROR_IS_FATAL ANY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    install(FILES "${made}/${component}/${name}.gz" DESTINATION "${destination}" COMPONENT ${component})
endfunction()

function(ndtune_install_papers package component)
    string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
    if(NOT EXISTS "${made}/${package}-${PROJECT_VERSION}/changelog")
        file(WRITE "${made}/${package}-${PROJECT_VERSION}/changelog" "${package} (${PROJECT_VERSION}) unstable; urgency=medium\n\n"
             "  * Release ${PROJECT_VERSION}.\n\n -- ${NDTUNE_MAINTAINER}  ${date}\n")
    endif()
    ndtune_install_compressed("${made}/${package}-${PROJECT_VERSION}/changelog" share/doc/${package} ${component})
    install(FILES "${made}/copyright" DESTINATION share/doc/${package} COMPONENT ${component})
endfunction()

install(TARGETS ndtune ndtune-runner RUNTIME DESTINATION bin COMPONENT tools)
install(TARGETS ndtune-layer LIBRARY DESTINATION lib/ndtune COMPONENT tools)
install(DIRECTORY kernels DESTINATION share/ndtune COMPONENT tools)
install(DIRECTORY resources/manual resources/peaks resources/tables resources/schemas resources/samples DESTINATION share/ndtune/resources OPTIONAL COMPONENT tools)
install(FILES "${here}/completion/ndtune" DESTINATION share/bash-completion/completions COMPONENT tools)
ndtune_install_compressed("${here}/man/ndtune.1" share/man/man1 tools)
ndtune_install_compressed("${here}/man/ndtune-runner.1" share/man/man1 tools)
ndtune_install_papers(ndtune tools)
ndtune_install_papers(libndtune-dev dev)

if(TARGET ndtune-analyser)
    install(TARGETS ndtune-analyser RUNTIME DESTINATION bin COMPONENT analyser)
    ndtune_install_compressed("${here}/man/ndtune-analyser.1" share/man/man1 analyser)
    ndtune_install_papers(ndtune-analyser analyser)
endif()

if(NDTUNE_GUI)
    install(TARGETS ndtune-gui RUNTIME DESTINATION bin COMPONENT gui)
    install(DIRECTORY resources/icons DESTINATION share/ndtune/resources COMPONENT gui)
    install(FILES resources/icons/ndtune.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT gui)
    install(FILES "${here}/desktop/ndtune.desktop" DESTINATION share/applications COMPONENT gui)
    install(FILES "${here}/desktop/org.ndtune.NDTune.metainfo.xml" DESTINATION share/metainfo COMPONENT gui)
    install(FILES "${here}/desktop/ndtune-mime.xml" DESTINATION share/mime/packages RENAME ndtune.xml COMPONENT gui)
    install(FILES "${here}/licences/GPL-3.0.txt" DESTINATION share/ndtune/licences COMPONENT gui)
    ndtune_install_compressed("${here}/man/ndtune-gui.1" share/man/man1 gui)
    ndtune_install_papers(ndtune-gui gui)
endif()
