ndtune_library(search ndtune_space)
