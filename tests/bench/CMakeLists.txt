# Each folder builds one benchmark, build/tests/bin/bench_NAME. CTest does not run them.
ndtune_add_folders()
