# The references come from OpenCV, whose Debian parts install no CMake package of their own.
find_path(NDTUNE_OPENCV_INCLUDE opencv2/features2d.hpp PATH_SUFFIXES opencv4 REQUIRED)
add_library(ndtune_opencv INTERFACE)
target_include_directories(ndtune_opencv SYSTEM INTERFACE "${NDTUNE_OPENCV_INCLUDE}")
foreach(part core imgproc features2d)
    find_library(NDTUNE_OPENCV_${part} opencv_${part} REQUIRED)
    target_link_libraries(ndtune_opencv INTERFACE "${NDTUNE_OPENCV_${part}}")
endforeach()

add_library(launchspy MODULE spy/launchspy.cpp)
target_include_directories(launchspy SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})

ndtune_test(kernels ndtune_session ndtune_opencv)
target_compile_definitions(test_kernels PRIVATE LAUNCH_SPY="$<TARGET_FILE:launchspy>")
add_dependencies(test_kernels launchspy ndtune-runner)
