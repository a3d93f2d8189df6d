find_package(Qt6 REQUIRED COMPONENTS Test)
file(GLOB folders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS "*")
ndtune_add_folders(${folders})
