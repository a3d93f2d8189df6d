add_library(mockicd MODULE driver.cpp memory.cpp programs.cpp)
target_include_directories(mockicd PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(mockicd PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_compile_options(mockicd PRIVATE -O0 -fvisibility=hidden)
