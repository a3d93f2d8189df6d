ndtune_library(base Threads::Threads)
set_source_files_properties(installation.cpp PROPERTIES COMPILE_DEFINITIONS NDTUNE_VERSION="${PROJECT_VERSION}")
