file(GLOB sources CONFIGURE_DEPENDS "*.cpp" "*.h")
add_executable(bench_search ${sources})
target_link_libraries(bench_search PRIVATE ndtune_session ndtune_opencl ndtune_testsupport)
add_dependencies(bench_search ndtune-runner)
