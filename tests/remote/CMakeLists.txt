ndtune_test(remote ndtune_session)
add_dependencies(test_remote ndtune mockicd)
