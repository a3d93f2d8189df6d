if(TARGET ndtune-analyser)
    ndtune_test(draft ndtune_draft)
    add_dependencies(test_draft ndtune)
endif()
