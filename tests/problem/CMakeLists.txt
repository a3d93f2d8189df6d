ndtune_test(problem ndtune_problem)
