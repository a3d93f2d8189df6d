add_executable(bench_layer main.cpp)
target_link_libraries(bench_layer PRIVATE ndtune_capture ndtune_clinfo ${CMAKE_DL_LIBS})
add_dependencies(bench_layer ndtune-layer)

# A program with driver-chosen sizes, for 'ndtune apply --compare'.
add_executable(bench_layer_frames frames.cpp)
target_link_libraries(bench_layer_frames PRIVATE ndtune_opencv)
