find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")

if(CMAKE_CROSSCOMPILING)
    # An emulator has no device, nor the programs that the other tests drive.
    ndtune_add_folders(support base space table measure data expression problem search exchange)
    return()
endif()
ndtune_add_folders(support mockicd base space table measure data expression problem search opencl remote exchange capture layer embed
                   session cli kernels packaging fuzz bench)
if(NDTUNE_GUI)
    ndtune_add_folders(qt gui)
endif()
