# An application's project. It takes NDTune from the git URL NDTUNE_REPOSITORY if set, and else from an installation.
cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX)

if(NDTUNE_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(NDTune GIT_REPOSITORY "${NDTUNE_REPOSITORY}" GIT_TAG HEAD)
    FetchContent_MakeAvailable(NDTune)
else()
    find_package(NDTune 0.1 REQUIRED)
endif()

add_executable(app "${APP_SOURCE}")
target_link_libraries(app PRIVATE NDTune::embed)
target_compile_definitions(app PRIVATE CL_HPP_TARGET_OPENCL_VERSION=300)
