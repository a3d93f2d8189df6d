#include "engine/search/recordedspace.h"
#include "engine/search/search.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    const auto recorded = std::make_shared<const RecordedSpace>(readRecordedSpace(MemoryFile(bytes).path()));
    SearchRequest request{replayInfo(*recorded, {})};
    request.info.budget.maxLaunches = 12;
    RunObserver silent;
    recordedSpaceText(search(request, *replayExecutor(recorded, 1), silent, {}));
}
