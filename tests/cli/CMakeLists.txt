ndtune_test(cli ndtune_search)
add_dependencies(test_cli ndtune)
