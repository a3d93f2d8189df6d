add_executable(bench_opencv main.cpp)
target_link_libraries(bench_opencv PRIVATE ndtune_session ndtune_opencv)
add_dependencies(bench_opencv ndtune-runner)
