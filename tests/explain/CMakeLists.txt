if(TARGET ndtune-analyser)
    ndtune_test(explain ndtune_explain ndtune_opencl)
    add_dependencies(test_explain ndtune)
endif()
