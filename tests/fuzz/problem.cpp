#include "engine/problem/problem.h"
#include "engine/problem/plan.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    // Sealed, so that no input makes it read a file of this machine.
    FileStore files;
    files.add("/fuzz/p.toml", bytes);
    files.add("/fuzz/k.cl", "#include \"k.h\"\nkernel void k(global float* a, int n) { a[TILE] = n; }\n");
    files.add("/fuzz/k.h", bytes);
    files.seal();
    const Problem problem = loadProblem({"/fuzz/p.toml"}, files);

    const DeviceInfo device{.computeUnits = 2, .maxGroupSize = 256, .maxItemSizes = {256, 256, 64}};
    const Variables variables = problem.variables(device);
    for (std::size_t index = 0; index < problem.memory.size(); ++index)
        planMemory(problem, index, variables);
    for (const StageSpec& stage : problem.stages) {
        globalSize(stage, variables);
        ownLocalSize(stage, variables, device);
        buildOptions(problem, stage, variables);
    }
}
