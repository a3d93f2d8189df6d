ndtune_library(table ndtune_base)
