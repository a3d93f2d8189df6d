ndtune_library(measure ndtune_base)
