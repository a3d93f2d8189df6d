add_executable(bench_remote main.cpp)
target_link_libraries(bench_remote PRIVATE ndtune_session)
add_dependencies(bench_remote ndtune-runner)
target_compile_definitions(bench_remote PRIVATE "NDTUNE_BUSY_PROBLEM=\"${CMAKE_CURRENT_SOURCE_DIR}/busy.toml\"")
