# Programs that know nothing of NDTune, and a layer that stands next to the driver to tell what reaches it.
add_compile_options(-O0)
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)

add_executable(capture_scenes scenes.cpp argumentscenes.cpp programscenes.cpp queuescenes.cpp)
target_link_libraries(capture_scenes PRIVATE OpenCL::OpenCL Threads::Threads)
target_include_directories(capture_scenes PRIVATE "${PROJECT_SOURCE_DIR}")
add_library(capture_spy MODULE spy.cpp)
add_custom_target(capture_programs DEPENDS capture_scenes capture_spy)

find_path(NDTUNE_OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(NDTUNE_OPENCV_CORE opencv_core)
find_library(NDTUNE_OPENCV_IMGPROC opencv_imgproc)
if(NDTUNE_OPENCV_HEADERS AND NDTUNE_OPENCV_CORE AND NDTUNE_OPENCV_IMGPROC)
    add_executable(capture_opencv opencv.cpp)
    target_include_directories(capture_opencv SYSTEM PRIVATE "${NDTUNE_OPENCV_HEADERS}")
    target_link_libraries(capture_opencv PRIVATE "${NDTUNE_OPENCV_IMGPROC}" "${NDTUNE_OPENCV_CORE}")
    add_dependencies(capture_programs capture_opencv)
endif()
