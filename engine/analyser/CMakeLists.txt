# Oclgrind and libclang must be built on the same LLVM, so the version is read from Oclgrind's library.
option(NDTUNE_ANALYSER "Build ndtune-analyser, where libclang and Oclgrind are installed" ON)
if(NOT NDTUNE_ANALYSER OR NOT PROJECT_IS_TOP_LEVEL OR CMAKE_CROSSCOMPILING)
    return()
endif()

find_library(NDTUNE_OCLGRIND oclgrind)
find_path(NDTUNE_OCLGRIND_INCLUDE oclgrind/Plugin.h)
if(NDTUNE_OCLGRIND AND NOT NDTUNE_LLVM_ROOT)
    file(STRINGS "${NDTUNE_OCLGRIND}" needed REGEX "^libLLVM[-.]" LIMIT_COUNT 1)
    string(REGEX MATCH "[0-9]+" major "${needed}")
    set(NDTUNE_LLVM_ROOT "/usr/lib/llvm-${major}" CACHE PATH "The LLVM that Oclgrind is built on")
endif()
find_library(NDTUNE_LIBCLANG clang PATHS "${NDTUNE_LLVM_ROOT}/lib" NO_DEFAULT_PATH)
find_library(NDTUNE_LIBLLVM LLVM PATHS "${NDTUNE_LLVM_ROOT}/lib" NO_DEFAULT_PATH)
file(GLOB builtins "${NDTUNE_LLVM_ROOT}/lib/clang/*/include/opencl-c-base.h")
if(NOT NDTUNE_OCLGRIND OR NOT NDTUNE_OCLGRIND_INCLUDE OR NOT NDTUNE_LIBCLANG OR NOT NDTUNE_LIBLLVM OR NOT builtins
   OR NOT EXISTS "${NDTUNE_LLVM_ROOT}/include/clang/AST/Expr.h" OR NOT EXISTS "${NDTUNE_LLVM_ROOT}/include/llvm/IR/Value.h")
    message(WARNING "ndtune-analyser will not be built. It needs liboclgrind-dev, and libclang-N-dev and llvm-N-dev of the "
                    "LLVM that Oclgrind uses.")
    return()
endif()
list(GET builtins 0 builtins)
get_filename_component(builtins "${builtins}" DIRECTORY)

ndtune_library(analyser ndtune_analysis "${NDTUNE_LIBCLANG}" "${NDTUNE_OCLGRIND}" "${NDTUNE_LIBLLVM}")
target_include_directories(ndtune_analyser SYSTEM PUBLIC "${NDTUNE_LLVM_ROOT}/include" "${NDTUNE_OCLGRIND_INCLUDE}")
set_source_files_properties(translationunit.cpp PROPERTIES COMPILE_DEFINITIONS NDTUNE_CLANG_HEADERS="${builtins}")
# Only this file includes Clang's C++ headers, which are slow to compile.
set_source_files_properties(cursordetails.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
set_source_files_properties(traceplugin.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
if(NDTUNE_SANITIZE)
    # Oclgrind and LLVM are built without the type information that this check reads.
    target_compile_options(ndtune_analyser PUBLIC -fno-sanitize=vptr)
endif()

add_executable(ndtune-analyser main.cpp)
target_link_libraries(ndtune-analyser PRIVATE ndtune_analyser)
