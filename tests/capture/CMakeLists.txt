add_subdirectory(programs)
ndtune_test(capture ndtune_capture)
add_dependencies(test_capture ndtune capture_programs)
