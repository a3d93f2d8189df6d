if(TARGET ndtune-analyser)
    ndtune_test(explain ndtune_explain)
    add_dependencies(test_explain ndtune-analyser)
endif()
