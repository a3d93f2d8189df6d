ndtune_library(analysis ndtune_data)
