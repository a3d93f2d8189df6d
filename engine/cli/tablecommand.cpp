#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"

namespace ndtune {

OpenedTable openTableAloud(const std::string& path)
{
    OpenedTable opened = openTable(path);
    for (const auto& warning : opened.warnings)
        printWarning(warning);
    return opened;
}

void addTableCommand(Command program)
{
    Command table = program.subcommand("table", "Show, check and edit tuning tables");
    table.footer("A table is one of ACL's three dialects (rows of key;x;y;z) or NDTune's JSON.\n"
                 "Run 'ndtune table COMMAND --help' for a command's options.");
    addTableReports(table);
    addTableEdits(table);
    addTableTransforms(table);
}

} // namespace ndtune
