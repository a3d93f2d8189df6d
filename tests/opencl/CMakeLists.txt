ndtune_test(opencl ndtune_session ndtune_clinfo)
add_dependencies(test_opencl ndtune mockicd)
