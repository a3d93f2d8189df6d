// One process's log in a capture folder.

#include "engine/capture/launchlog.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    readLaunchLog(MemoryFile(bytes).path());
}
