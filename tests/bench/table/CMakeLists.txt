add_executable(bench_table main.cpp)
target_link_libraries(bench_table PRIVATE ndtune_table)
