// The results of CLBlast, Kernel Tuner and KTT, and T4 files.

#include "engine/exchange/peerresults.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    const MemoryFile file(bytes);
    isPeerResults(file.path());
    for (const auto& [run, measurements] : readPeerResults(file.path()).runs) {
        for (const Trial& trial : run.trials())
            trial.medianMs();
    }
}
