ndtune_library(draft ndtune_problem)
