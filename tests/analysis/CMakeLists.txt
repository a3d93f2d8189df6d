if(TARGET ndtune-analyser)
    ndtune_test(analysis ndtune_analysis)
    add_dependencies(test_analysis ndtune-analyser)
endif()
