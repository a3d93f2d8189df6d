ndtune_library(cli ndtune_program ndtune_draft)
# CLI11 is slow to optimise. -O0 will not do: the linker would use this file's copy of std::string for the whole program.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(ndtune main.cpp)
target_link_libraries(ndtune PRIVATE ndtune_cli)
add_dependencies(ndtune ndtune-layer)
add_dependencies(ndtune ndtune-runner)
if(TARGET ndtune-analyser)
    add_dependencies(ndtune ndtune-analyser)
endif()
