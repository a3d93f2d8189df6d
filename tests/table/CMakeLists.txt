ndtune_test(table ndtune_table)
add_dependencies(test_table ndtune)
