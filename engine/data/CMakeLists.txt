ndtune_library(data ndtune_base)
