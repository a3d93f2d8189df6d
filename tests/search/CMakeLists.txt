ndtune_test(search ndtune_search)
