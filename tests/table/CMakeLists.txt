ndtune_test(table ndtune_table)
