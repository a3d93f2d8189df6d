ndtune_library(search ndtune_space ndtune_measure)
if(NDTUNE_SANITIZE)
    # Unoptimised, the models' linear algebra makes some tests take ten minutes.
    target_compile_options(ndtune_search PRIVATE -O1)
endif()
