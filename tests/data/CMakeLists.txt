ndtune_test(data ndtune_data)
