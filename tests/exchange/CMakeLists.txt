ndtune_test(exchange ndtune_exchange)
