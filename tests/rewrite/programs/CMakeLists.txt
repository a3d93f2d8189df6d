# Programs that know nothing of NDTune.
add_compile_options(-O0)
add_compile_definitions(CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)

add_executable(rewrite_launcher launcher.cpp)
add_executable(rewrite_scenes scenes.cpp)
target_link_libraries(rewrite_launcher PRIVATE OpenCL::OpenCL)
target_link_libraries(rewrite_scenes PRIVATE OpenCL::OpenCL Threads::Threads)
add_custom_target(rewrite_programs DEPENDS rewrite_launcher rewrite_scenes)
