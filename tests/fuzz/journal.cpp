#include "engine/search/journal.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    for (const auto& [run, measurements] : readJournal(MemoryFile(bytes).path()).runs) {
        for (const Trial& trial : run.trials()) {
            trial.medianMs();
            run.info.space->find(trial.configuration);
        }
        for (std::size_t point = 0; point < std::min<std::size_t>(run.info.space->size(), 100); ++point)
            run.info.space->configuration(point);
    }
}
