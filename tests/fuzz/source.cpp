#include "engine/problem/kernelfile.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    for (const KernelSignature& kernel : findKernels(bytes))
        require(problemText(draftProblem(kernel, "k.cl")).starts_with("format"), "a kernel gives a draft");
}
