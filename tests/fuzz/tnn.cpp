#include "engine/table/tnn.h"
#include "engine/table/edits.h"
#include "engine/table/formats.h"
#include "tests/fuzz/target.h"

#include <algorithm>

NDTUNE_FUZZ_TARGET(bytes)
{
    Table table = tnnFormat().read({"t", bytes}).table;
    table.put({"added_global_8_8", {4, 2, 1}});
    table.apply(patchToRemove(table, {0}));
    try {
        const Table again = tnnFormat().read({"t", formatTable(table)}).table;
        require(std::ranges::is_permutation(again.rowsInEffect(), table.rowsInEffect()),
                "a saved table has the same rows");
        require(!tnnFormat().whyUnreadable(again), "TNN reads a saved table");
    } catch (const InputError& error) {
        require(false, error.what());
    }
}
