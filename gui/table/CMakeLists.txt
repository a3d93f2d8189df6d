ndtune_library(guitable ndtune_qt ndtune_table Qt6::Widgets)
set_target_properties(ndtune_guitable PROPERTIES AUTOMOC ON)
target_compile_options(ndtune_guitable PRIVATE -O1)
