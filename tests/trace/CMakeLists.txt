if(TARGET ndtune-analyser)
    ndtune_test(trace ndtune_problem)
    add_dependencies(test_trace ndtune-analyser)
endif()
