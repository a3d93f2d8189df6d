# Each folder builds one benchmark, build/tests/bin/bench_NAME. CTest does not run them.
file(GLOB folders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS "*")
ndtune_add_folders(${folders})
