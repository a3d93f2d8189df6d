ndtune_test(window ndtune_gui Qt6::Test)
add_dependencies(test_window ndtune-runner ndtune-layer capture_scenes)
