// Lists of settings, such as the shapes and configs of ACL's GEMM tuner.

#include "engine/exchange/valuelist.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    readValueList(MemoryFile(bytes).path(), {"M", "N", "K", "B"}, {"M", "N", "K", "B", "type"});
}
