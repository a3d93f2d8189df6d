ndtune_test(qt ndtune_qt)
add_dependencies(test_qt ndtune-runner)
