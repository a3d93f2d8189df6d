add_executable(bench_rewrite main.cpp layercost.cpp)
target_link_libraries(bench_rewrite PRIVATE ndtune_session ndtune_clinfo ${CMAKE_DL_LIBS})
add_dependencies(bench_rewrite ndtune-layer ndtune-runner)
