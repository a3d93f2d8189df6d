# Targets that are made of a folder's sources.

# Adds every folder that has a CMakeLists.txt, except those named.
function(ndtune_add_folders)
    file(GLOB lists RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS "*/CMakeLists.txt")
    list(TRANSFORM lists REPLACE "/.*" "" OUTPUT_VARIABLE folders)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" EXCEPT)
    list(REMOVE_ITEM folders ${arg_EXCEPT})
    foreach(folder IN LISTS folders)
        add_subdirectory(${folder})
    endforeach()
endfunction()

function(ndtune_folder_sources variable)
    file(GLOB sources CONFIGURE_DEPENDS "*.cpp" "*.h")
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The static library ndtune_NAME, from every source but main.cpp. Further arguments are the libraries it uses.
function(ndtune_library name)
    ndtune_folder_sources(sources)
    add_library(ndtune_${name} STATIC ${sources})
    target_include_directories(ndtune_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
    target_compile_features(ndtune_${name} PUBLIC cxx_std_20)
    target_link_libraries(ndtune_${name} PUBLIC ${ARGN})
endfunction()

# The program build/tests/bin/test_NAME, whose cases CTest lists as NAME.Suite.Case.
function(ndtune_test name)
    ndtune_folder_sources(sources)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE ndtune_testsupport ${ARGN})
    # Unoptimised tests compile in half the time.
    target_compile_options(test_${name} PRIVATE -O0)
    gtest_discover_tests(test_${name} TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 1200)
endfunction()
