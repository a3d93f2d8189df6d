#include "engine/data/npy.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    const NpyArray array = parseNpy(bytes, "a.npy");
    require(parseNpy(encodeNpy(array), "b.npy").values == array.values, "a saved array has the same values");
}
