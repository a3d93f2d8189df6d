#include "engine/exchange/t1problem.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    const MemoryFile file(bytes);
    isT1Problem(file.path());
    readT1Problem(file.path());
}
