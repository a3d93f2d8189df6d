ndtune_test(guitable ndtune_guitable Qt6::Test)
