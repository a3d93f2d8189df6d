#include "engine/table/edits.h"
#include "engine/table/filecheck.h"
#include "engine/table/mnn/mnncache.h"
#include "tests/fuzz/target.h"

NDTUNE_FUZZ_TARGET(bytes)
{
    Table table = mnnFormat().read({"t", bytes}).table;
    describeExtras(table);
    const auto requireReadsBack = [&] {
        const std::string saved = mnn::writeCache(table);
        require(mnnFormat().read({"t", saved}).table.rowsInEffect() == table.rowsInEffect(),
                "a saved cache has the same rows");
    };
    requireReadsBack();
    if (table.size() > 0) {
        table.put(withCell(table.row(0), Column::X, table.row(0).lws == driverChoice ? "0" : "12"));
        table.apply(patchToRemove(table, {table.size() / 2}));
    }
    table.apply(patchToTrim(table, {.binaries = true}));
    requireReadsBack();
    checkTableFile(bytes, "t", {});
}
