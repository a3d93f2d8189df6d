ndtune_test(guimodel ndtune_gui)
add_dependencies(test_guimodel ndtune-runner)
