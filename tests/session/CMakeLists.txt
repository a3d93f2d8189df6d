ndtune_test(session ndtune_session)
add_dependencies(test_session ndtune ndtune-runner)
