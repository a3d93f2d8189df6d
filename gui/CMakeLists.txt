find_package(Qt6 6.4 REQUIRED COMPONENTS Svg)

set(NDTUNE_GUI_OPTIMISATION -O1 CACHE STRING "How to optimise the window's own code, in which little time is spent")

# Most of a Qt file's compile time goes on Qt's headers. So they are precompiled, and each folder is one unit.
file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS "*/*.cpp" "*/*.h")
foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# This one visits every cell on each redraw.
set_source_files_properties(space/mapimage.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON
                                                          SKIP_PRECOMPILE_HEADERS ON)
add_library(ndtune_gui STATIC ${sources})
target_link_libraries(ndtune_gui PUBLIC ndtune_qt ndtune_program ndtune_draft Qt6::Widgets Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)
target_compile_options(ndtune_gui PRIVATE ${NDTUNE_GUI_OPTIMISATION})
target_precompile_headers(ndtune_gui PRIVATE <QtWidgets> <qcustomplot.h> <stop_token> <span>)
set_target_properties(ndtune_gui PROPERTIES AUTOMOC ON UNITY_BUILD_MODE GROUP)
file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(ndtune_gui icons PREFIX /icons BASE "${PROJECT_SOURCE_DIR}/resources/icons" FILES ${icons})

add_executable(ndtune-gui main.cpp)
target_link_libraries(ndtune-gui PRIVATE ndtune_gui)
target_compile_options(ndtune-gui PRIVATE ${NDTUNE_GUI_OPTIMISATION})
add_dependencies(ndtune-gui ndtune-layer ndtune-runner)
if(TARGET ndtune-analyser)
    add_dependencies(ndtune-gui ndtune-analyser)
endif()
