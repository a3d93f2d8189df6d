ndtune_test(exchange ndtune_exchange)
add_dependencies(test_exchange ndtune ndtune-runner)
