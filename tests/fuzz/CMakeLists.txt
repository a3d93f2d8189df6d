# Each source but replay.cpp is a libFuzzer target, with its first inputs in seeds/NAME. The script `run` builds and
# runs them. An ordinary build links them to replay.cpp instead, and CTest replays the seeds.

if(NOT NDTUNE_SANITIZE MATCHES "fuzzer")
    add_library(ndtune_fuzzreplay STATIC replay.cpp)
    target_link_libraries(ndtune_fuzzreplay PUBLIC ndtune_base)
endif()

function(ndtune_fuzz name)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
    target_compile_options(fuzz_${name} PRIVATE -O0)
    if(TARGET ndtune_fuzzreplay)
        target_link_libraries(fuzz_${name} PRIVATE ndtune_fuzzreplay)
        add_test(NAME fuzz.${name} COMMAND fuzz_${name} "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
    else()
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    endif()
endfunction()

ndtune_fuzz(table ndtune_table)
ndtune_fuzz(clipboard ndtune_table)
ndtune_fuzz(problem ndtune_problem)
ndtune_fuzz(expression ndtune_problem)
ndtune_fuzz(npy ndtune_problem)
ndtune_fuzz(journal ndtune_search)
ndtune_fuzz(space ndtune_search)
ndtune_fuzz(peer ndtune_exchange)
