ndtune_library(rewrite ndtune_base)
