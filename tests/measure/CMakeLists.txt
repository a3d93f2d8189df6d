ndtune_test(measure ndtune_measure)
