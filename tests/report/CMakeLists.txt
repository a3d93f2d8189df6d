ndtune_test(report ndtune_report)
add_dependencies(test_report ndtune)
