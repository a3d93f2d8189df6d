ndtune_test(opencl ndtune_session)
add_dependencies(test_opencl ndtune mockicd)
