find_package(Qt6 REQUIRED COMPONENTS Test)
ndtune_add_folders()
