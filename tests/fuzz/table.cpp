#include "engine/table/acl/aclloader.h"
#include "engine/table/cheader.h"
#include "engine/table/devices.h"
#include "engine/table/edits.h"
#include "engine/table/filecheck.h"
#include "engine/table/formats.h"
#include "engine/table/limits.h"
#include "engine/table/query.h"
#include "tests/fuzz/target.h"

namespace {

void requireReadsBack(const ndtune::Table& table)
{
    using namespace ndtune;
    try {
        const ParsedTable again = parseTable(formatTable(table), "t");
        again.throwFirstError("t");
        fuzz::require(again.table.rowsInEffect() == table.rowsInEffect(), "a saved table has the same rows");
    } catch (const InputError& error) {
        fuzz::require(false, error.what());
    }
}

} // namespace

NDTUNE_FUZZ_TARGET(bytes)
{
    checkTableFile(bytes, "t", {});
    const ParsedTable parsed = parseTable(bytes, "t");
    parsed.throwFirstError("t");
    const Table& table = parsed.table;
    // MNN's and TNN's files have targets of their own.
    if (!table.format().takesOurKeys)
        return;
    require(table.layout()->text.empty() || formatTable(table) == bytes, "an ACL table keeps every byte");
    requireReadsBack(table);

    Table edited = table;
    if (table.size() > 0) {
        edited.put(withCell(table.row(table.size() / 2), Column::X, "12"));
        edited.apply(patchToRemove(edited, {0}));
    }
    edited.put({"added", {1, 2, 3}, 4});
    requireReadsBack(edited);

    selectRows(table, {"x>0", false, Column::Dimensions, false, Column::Kernel});
    splitByDevice(table, "t");
    formatCHeader(table);
    for (const std::string_view name : {"acl-wbsm", "acl", "json"}) {
        const Table converted = convert(table, formatNamed(name)).table;
        requireReadsBack(converted);
        require(name != "acl-wbsm" || judgeAsAcl(formatTable(converted), converted, AclLoader::New).outcome ==
                                          ReaderVerdict::Outcome::Reads,
                "ACL reads a converted table");
    }
}
