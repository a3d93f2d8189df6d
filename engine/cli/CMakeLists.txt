set(parts base space table problem search exchange capture session)
list(TRANSFORM parts PREPEND ndtune_)
foreach(part IN LISTS parts)
    if(TARGET ${part})
        list(APPEND libraries ${part})
    endif()
endforeach()
ndtune_library(cli ${libraries})
# CLI11 takes twice as long to compile when optimised, and parsing arguments takes no time.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(ndtune main.cpp)
target_link_libraries(ndtune PRIVATE ndtune_cli)
add_dependencies(ndtune ndtune-layer)
