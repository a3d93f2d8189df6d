if(NDTUNE_GUI)
    add_executable(bench_tablepanel main.cpp)
    target_link_libraries(bench_tablepanel PRIVATE ndtune_gui)
endif()
