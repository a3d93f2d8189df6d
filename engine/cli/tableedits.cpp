#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"
#include "engine/table/edits.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/limits.h"
#include "engine/table/query.h"

#include <set>

#include <fnmatch.h>

namespace ndtune {

namespace {

struct EditOptions {
    std::string file;
    std::string key;
    std::string size;
    std::string device;
    std::string wbsm;
    std::vector<std::string> parameters;
    std::string filter;
    std::string column = "key";
    TextReplacement replacement;
    bool ignoreCase = false;
    bool off = false;
    bool json = false;
};

/// Every row of the key on the chosen device, duplicates too. Without a device they must all be for one.
std::vector<std::size_t> rowsNamed(const Table& table, const EditOptions& options)
{
    if (!options.device.empty() && !table.format().holds(Field::Device))
        throw InputError(table.format().application + "'s table names no devices; leave out --device");
    std::vector<std::size_t> indices;
    std::set<std::string> devices;
    for (std::size_t index = 0; index < table.size(); ++index) {
        const Row& row = table.row(index);
        const bool named = row.key == options.key || (!row.device.empty() && options.key.starts_with(row.key) &&
                                                      options.key == row.key + "@" + row.device);
        if (named && (options.device.empty() || row.device == options.device)) {
            indices.push_back(index);
            devices.insert(inQuotes(row.device));
        }
    }
    if (devices.size() > 1 && table.indexOf(options.key, ""))
        std::erase_if(indices, [&](std::size_t index) { return !table.row(index).device.empty(); });
    else if (devices.size() > 1)
        throw InputError(formatText("{} has rows for {}; choose one with --device", inQuotes(options.key),
                                    join({devices.begin(), devices.end()}, " and ")));
    return indices;
}

std::vector<std::size_t> existingRows(const Table& table, const EditOptions& options)
{
    auto indices = rowsNamed(table, options);
    if (indices.empty())
        throw Error(formatText("{} has no row with the key {}", options.file, inQuotes(options.key)));
    return indices;
}

TablePatch set(const Table& table, const EditOptions& options)
{
    const auto lws = parseSize(options.size);
    if (!lws || (*lws != driverChoice && volume(*lws) == 0))
        throw InputError(inQuotes(options.size) + " is not a local size; write X,Y,Z with each from 1 up, or 0,0,0 to "
                                                  "let the driver choose");
    if (options.key.empty())
        throw InputError("a key cannot be empty");
    const auto indices = rowsNamed(table, options);
    const Row old = indices.empty() ? table.format().newRow(table, options.key, options.device) : table.row(indices[0]);
    Row row = options.wbsm.empty() ? old : withCell(old, Column::Wbsm, options.wbsm);
    row.lws = *lws;
    for (const auto& [name, value] : parseParameters(joinShellWords(options.parameters)))
        row.parameters[name] = value;
    if (!table.format().holdsAllOf(row))
        throw InputError(formatText("{} ({}) has no place for {}; convert it first", options.file, table.format().title,
                                    row.parameters.empty() ? "wbsm" : "parameters"));
    Row typed = retyped(old, row);
    // Where the application itself reads the time, a new row needs one too.
    if (!table.format().takesOurKeys)
        typed.timeMs = old.timeMs;
    return patchToPut(table, {typed});
}

TablePatch removeRow(const Table& table, const EditOptions& options)
{
    return patchToRemove(table, existingRows(table, options));
}

TablePatch markOverriding(const Table& table, const EditOptions& options)
{
    if (!table.format().holds(Field::Permissions))
        throw InputError("only a JSON table can mark a row as overriding; convert it first");
    PatchBuilder builder(table);
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < table.size() && options.key.find_first_of("*?") != std::string::npos; ++index) {
        const Row& row = table.row(index);
        if (::fnmatch(options.key.c_str(), row.key.c_str(), 0) == 0 &&
            (options.device.empty() || row.device == options.device))
            indices.push_back(index);
    }
    if (indices.empty())
        indices = {existingRows(table, options)[0]};
    for (const std::size_t index : indices)
        builder.setCell(index, Column::Overrides, options.off ? "no" : "yes");
    return builder.patch();
}

TablePatch replace(const Table& table, const EditOptions& options)
{
    const auto column = parseColumn(options.column);
    if (!column || !isEditable(table.format(), *column))
        throw InputError(inQuotes(options.column) + " is not a column that can be edited in this table");
    TextReplacement replacement = options.replacement;
    replacement.column = *column;
    replacement.matchCase = !options.ignoreCase;
    return patchToReplaceText(table, selectRows(table, {options.filter}).indices, replacement);
}

TablePatch dedupe(const Table& table, const EditOptions&)
{
    return patchToRemoveHidden(table);
}

using Edit = TablePatch (*)(const Table&, const EditOptions&);

int editFile(const EditOptions& options, Edit edit)
{
    if (edit != set && fileStamp(options.file).empty())
        throw InputError(options.file, 0, "does not exist");
    std::vector<std::string> warnings;
    std::size_t changed = 0;
    std::size_t rows = 0;
    CheckContext context;
    context.links = readLinksAloud(options.file);
    const auto change = [&](Table& table) {
        const TablePatch patch = edit(table, options);
        table.apply(patch);
        changed = std::max(patch.removed.size(), patch.inserted.size());
        rows = table.size();
        for (const auto& insertion : patch.inserted) {
            for (const auto& finding : checkRow(table, insertion.index, context)) {
                // The summary of the save says so for the whole table.
                if (finding.kind != "never_looked_up" || !table.format().isLinkable)
                    warnings.push_back(located(finding, options.file));
            }
        }
    };
    const std::string summary = updateTable(options.file, change, &warnings);
    for (const auto& warning : warnings)
        printWarning(warning);
    printLine(options.json ? formatText(R"({{"changed": {}, "row_count": {}, "summary": {}}})", changed, rows,
                                        jsonString(summary))
                           : formatText("Changed {}. {}", countOf(changed), summary));
    return 0;
}

} // namespace

void addTableEdits(Command table)
{
    constexpr auto required = Command::Need::Required;
    const auto options = std::make_shared<EditOptions>();
    const auto add = [&](const char* name, const char* description, Edit edit, bool byKey) {
        Command command = table.subcommand(name, description);
        command.text("FILE", options->file, "FILE", "The table, which is changed in place", required);
        if (byKey) {
            command.text("KEY", options->key, "KEY", "The row's key", required);
            command.text("--device", options->device, "NAME", "The row's device, in a JSON table or an MNN cache");
        }
        command.flag("--json", options->json, "Print JSON");
        command.action([options, edit] { return editFile(*options, edit); });
        return command;
    };

    Command setCommand = add("set", "Change or add a row; a missing file is made", set, true);
    setCommand.text("SIZE", options->size, "SIZE", "X,Y,Z; 0,0,0 lets the driver choose", required);
    setCommand.text("--wbsm", options->wbsm, "N", "The work-group batch size modifier");
    setCommand.texts("--parameter", options->parameters, "NAME=VALUE", "A compile-time parameter");

    add("remove", "Remove a row, with its duplicates", removeRow, true);
    add("override", "Let a row replace the size that a program chose itself; KEY may have * and ?", markOverriding,
        true)
        .flag("--off", options->off, "Take that leave back");

    Command replaceCommand = add("replace", "Find and replace text in a column", replace, false);
    replaceCommand.text("FIND", options->replacement.find, "FIND", "Plain text", required);
    replaceCommand.text("WITH", options->replacement.replacement, "WITH", "What takes its place", required);
    replaceCommand.text("--column", options->column, "COLUMN", "The key by default");
    replaceCommand.text("--filter", options->filter, "WORDS", "Only in rows that match, as in 'table show'");
    replaceCommand.flag("--whole-cell", options->replacement.wholeCell, "Match whole cells only");
    replaceCommand.flag("--ignore-case", options->ignoreCase, "Match in any case");

    add("dedupe", "Remove the duplicates that an earlier row hides", dedupe, false);
}

} // namespace ndtune
