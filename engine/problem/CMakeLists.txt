ndtune_library(problem ndtune_space ndtune_expression ndtune_analysis)
# Readers of small files gain nothing from optimisation that is worth its compile time.
set_source_files_properties(tomlparser.cpp problemreader.cpp memoryreader.cpp stagereader.cpp PROPERTIES COMPILE_OPTIONS -O1)
