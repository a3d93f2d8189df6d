ndtune_test(embed NDTune::embed)
add_dependencies(test_embed mockicd)
target_compile_definitions(test_embed PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
set_source_files_properties(package_test.cpp PROPERTIES COMPILE_DEFINITIONS
    "NDTUNE_CMAKE=\"${CMAKE_COMMAND}\";NDTUNE_BINARY_DIR=\"${PROJECT_BINARY_DIR}\";NDTUNE_CXX=\"${CMAKE_CXX_COMPILER}\";NDTUNE_SANITIZE=\"${NDTUNE_SANITIZE}\"")
