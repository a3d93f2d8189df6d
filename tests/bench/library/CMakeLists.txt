add_executable(bench_library main.cpp)
target_link_libraries(bench_library PRIVATE ndtune_session)
target_compile_definitions(bench_library PRIVATE BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(bench_library ndtune-runner)
