ndtune_library(runner ndtune_opencl ndtune_remote)

add_executable(ndtune-runner main.cpp)
target_link_libraries(ndtune-runner PRIVATE ndtune_runner)
