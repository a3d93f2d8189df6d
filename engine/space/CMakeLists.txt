ndtune_library(space ndtune_base)
