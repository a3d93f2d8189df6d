#include "engine/table/links.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    const TableLinks links = parseLinks(bytes, "t");
    for (const auto& [key, launches] : links.rows) {
        launchesText(launches);
        for (const RowLaunch& launch : launches)
            whyAclDrops({4, 2, 1}, launch);
    }
}
