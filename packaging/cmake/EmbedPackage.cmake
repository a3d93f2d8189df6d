# Gives applications the target NDTune::embed and the header <ndtune/tuner.h>, whether they install NDTune and call
# find_package or add its sources with FetchContent.

include(CMakePackageConfigHelpers)

set(header "${PROJECT_SOURCE_DIR}/engine/embed/tuner.h")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/ndtune")
file(CREATE_LINK "${header}" "${PROJECT_BINARY_DIR}/include/ndtune/tuner.h" SYMBOLIC)
target_include_directories(ndtune_embed INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
                                                  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(ndtune_embed PROPERTIES EXPORT_NAME embed)
add_library(NDTune::embed ALIAS ndtune_embed)

if(PROJECT_IS_TOP_LEVEL)
    set(folder "${CMAKE_INSTALL_LIBDIR}/cmake/NDTune")
    file(CONFIGURE OUTPUT NDTuneConfig.cmake @ONLY CONTENT [[
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/NDTuneTargets.cmake")
]])
    write_basic_package_version_file(NDTuneConfigVersion.cmake COMPATIBILITY SameMajorVersion)
    install(TARGETS ndtune_embed EXPORT NDTuneTargets ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT dev)
    install(FILES "${header}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/ndtune" COMPONENT dev)
    install(EXPORT NDTuneTargets NAMESPACE NDTune:: DESTINATION "${folder}" COMPONENT dev)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/NDTuneConfig.cmake" "${CMAKE_CURRENT_BINARY_DIR}/NDTuneConfigVersion.cmake"
            DESTINATION "${folder}" COMPONENT dev)
endif()
