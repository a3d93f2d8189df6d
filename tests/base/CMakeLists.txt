ndtune_test(base ndtune_base)
