ndtune_test(space ndtune_space)
add_dependencies(test_space ndtune)
