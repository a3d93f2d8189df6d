ndtune_test(guitable ndtune_gui Qt6::Test)
