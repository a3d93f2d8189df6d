add_executable(bench_program main.cpp)
target_link_libraries(bench_program PRIVATE ndtune_program)
add_dependencies(bench_program ndtune)

# A program to list: four image kernels at any picture size, with the driver's local sizes.
add_executable(bench_program_pictures pictures.cpp)
target_link_libraries(bench_program_pictures PRIVATE OpenCL::OpenCL)

# Another: a dozen OpenCV calls on frames that stay on the device.
add_executable(bench_program_opencv opencv.cpp)
target_link_libraries(bench_program_opencv PRIVATE ndtune_opencv)
