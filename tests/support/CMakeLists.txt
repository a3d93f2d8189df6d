ndtune_library(testsupport ndtune_base GTest::gtest GTest::gmock rapidcheck)
target_compile_options(ndtune_testsupport PRIVATE -O0)
set_source_files_properties(paths.cpp PROPERTIES COMPILE_DEFINITIONS NDTUNE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# A benchmark uses this library with a main function of its own.
set_source_files_properties(testmain.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
