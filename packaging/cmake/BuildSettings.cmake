# Compiler settings, and a build tree that is laid out like an installed one.

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
    string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

    # Most of a file's compile time goes on headers and templates that its neighbours use too, so each folder is compiled
    # in a few units. Names in anonymous namespaces must therefore be unique within a folder.
    option(CMAKE_UNITY_BUILD "Compile several files of a folder as one unit" ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

    find_program(NDTUNE_CCACHE ccache)
    if(NDTUNE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
        # Relative paths let every checkout share one cache.
        set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${NDTUNE_CCACHE}")
    endif()
    find_program(NDTUNE_MOLD mold)
    if(NDTUNE_MOLD AND NOT CMAKE_CROSSCOMPILING AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12.1)
        add_link_options(-fuse-ld=mold)
    endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/ndtune")

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 reports an overlap inside std::string's operator+ where there is none.
    add_compile_options(-Wno-restrict)
    # In a unit of several files it takes each source for a header, and warns of types from anonymous namespaces.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
else()
    # Clang's -Wconversion includes this one and GCC's does not.
    add_compile_options(-Wno-sign-conversion)
endif()
if(NDTUNE_WERROR)
    add_compile_options(-Werror)
endif()
if(NDTUNE_SANITIZE)
    add_compile_options(-fsanitize=${NDTUNE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${NDTUNE_SANITIZE})
endif()

# The programs find their data at ../share/ndtune from their own folder.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/ndtune")
foreach(folder kernels resources)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/ndtune/${folder}" SYMBOLIC)
endforeach()
