add_executable(acl_standin standin/main.cpp)
target_compile_definitions(acl_standin PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(acl_standin PRIVATE OpenCL::OpenCL)

ndtune_test(acl ndtune_program)
add_dependencies(test_acl ndtune acl_standin capture_spy)
