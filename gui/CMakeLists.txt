find_package(Qt6 6.4 REQUIRED COMPONENTS Svg)
ndtune_add_folders()

set(NDTUNE_GUI_OPTIMISATION -O1 CACHE STRING "How to optimise the window's own code, in which little time is spent")
set(libraries ndtune_qt ndtune_guitable Qt6::Widgets Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

# Most of a Qt file's compile time goes on Qt's headers. So they are precompiled, and each folder is one unit.
set(sources)
foreach(folder shell browser space plots source)
    file(GLOB files CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${folder})
    list(APPEND sources ${files})
endforeach()
# This one visits every cell on each redraw.
set_source_files_properties(space/mapimage.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON
                                                          SKIP_PRECOMPILE_HEADERS ON)
add_library(ndtune_gui STATIC ${sources})
target_link_libraries(ndtune_gui PUBLIC ${libraries})
target_compile_options(ndtune_gui PRIVATE ${NDTUNE_GUI_OPTIMISATION})
target_precompile_headers(ndtune_gui PRIVATE <QtWidgets> <qcustomplot.h> <stop_token> <any> <span>)
set_target_properties(ndtune_gui PROPERTIES AUTOMOC ON UNITY_BUILD_MODE GROUP)

add_executable(ndtune-gui main.cpp)
target_link_libraries(ndtune-gui PRIVATE ndtune_gui)
target_compile_options(ndtune-gui PRIVATE ${NDTUNE_GUI_OPTIMISATION})
add_dependencies(ndtune-gui ndtune-layer)
if(TARGET ndtune-runner)
    add_dependencies(ndtune-gui ndtune-runner)
endif()
