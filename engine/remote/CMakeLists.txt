ndtune_library(remote ndtune_problem ndtune_search)
set_source_files_properties(messages.cpp PROPERTIES COMPILE_OPTIONS -O1)
