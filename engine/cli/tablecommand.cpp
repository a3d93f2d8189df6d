#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"
#include "engine/table/links.h"

namespace ndtune {

OpenedTable openTableAloud(const std::string& path)
{
    OpenedTable opened = openTable(path);
    for (const auto& warning : opened.warnings)
        printWarning(warning);
    return opened;
}

std::shared_ptr<const TableLinks> readLinksAloud(const std::string& tablePath)
{
    try {
        return readLinks(tablePath);
    } catch (const InputError& error) {
        printWarning(error.what());
        return nullptr;
    }
}

void addTableCommand(Command program)
{
    Command table = program.subcommand("table", "Show, check and edit tuning tables");
    table.footer("A table is NDTune's JSON, ACL's rows of key;x;y;z, or a cache of MNN or TNN.\n"
                 "Run 'ndtune table COMMAND --help' for a command's options.");
    addTableShow(table);
    addTableReports(table);
    addTableContents(table);
    addTableGemm(table);
    addTableLink(table);
    addTableEdits(table);
    addTableTransforms(table);
}

} // namespace ndtune
