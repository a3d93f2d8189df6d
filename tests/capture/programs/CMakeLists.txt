# Programs that know nothing of NDTune, and a layer that stands next to the driver to tell what reaches it.
add_compile_options(-O0)
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)

add_executable(capture_scenes scenes.cpp argumentscenes.cpp programscenes.cpp queuescenes.cpp tuningscenes.cpp)
target_link_libraries(capture_scenes PRIVATE OpenCL::OpenCL Threads::Threads)
target_include_directories(capture_scenes PRIVATE "${PROJECT_SOURCE_DIR}")
add_library(capture_spy MODULE spy.cpp)
add_executable(capture_opencv opencv.cpp)
target_link_libraries(capture_opencv PRIVATE ndtune_opencv)
add_custom_target(capture_programs DEPENDS capture_scenes capture_spy capture_opencv)
