#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"
#include "engine/table/edits.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/limits.h"
#include "engine/table/links.h"
#include "engine/table/query.h"

#include <algorithm>
#include <unordered_map>

namespace ndtune {

namespace {

struct ShowOptions {
    std::string file;
    std::string filter;
    std::string sort;
    std::string group;
    bool descending = false;
    bool all = false;
    bool json = false;
};

std::optional<Column> columnNamed(const std::string& name)
{
    if (!name.empty() && !parseColumn(name))
        throw InputError(formatText("{} is not a column; the columns are {}", inQuotes(name), columnNames()));
    return parseColumn(name);
}

/// Where an application's cache has a key for several devices, each is shown as KEY@DEVICE, which the edits take too.
void addDevicesToSharedKeys(Table& table)
{
    if (table.format().takesOurKeys || !table.format().holds(Field::Device))
        return;
    std::unordered_map<std::string, int> uses;
    for (const Row& row : table.rowsInEffect())
        ++uses[row.key];
    Table::Entries entries = table.entries();
    for (auto& entry : entries) {
        if (Row row = entry->row; uses[row.key] > 1) {
            row.key += "@" + row.device;
            entry = makeEntry(std::move(row));
        }
    }
    table = Table(table.layout(), std::move(entries));
}

void printRows(const Table& table, const std::vector<std::size_t>& indices, bool markHidden, const TableLinks* links)
{
    using enum Column;
    std::vector<std::vector<std::string>> lines(indices.size() + 1);
    for (const Column column : {Key, X, Y, Z, Wbsm, Parameters, Time, Speedup, Origin, Overrides, Rewrite, Rule,
                                Program, Device, Share, Launches}) {
        const std::string blank = cellText(Row(), column);
        const auto says = [&](std::size_t index) { return cellText(table.row(index), column, links) != blank; };
        if (!hasColumn(table.format(), column) || (column > Z && std::ranges::none_of(indices, says)))
            continue;
        lines[0].emplace_back(infoOf(column).title);
        for (std::size_t at = 0; at < indices.size(); ++at)
            lines[at + 1].push_back(cellText(table.row(indices[at]), column, links));
    }
    for (std::size_t at = 0; markHidden && at < indices.size(); ++at)
        lines[at + 1].emplace_back(table.isInEffect(indices[at]) ? "" : "(duplicate, no effect)");
    printColumns(lines);
}

/// As text, because a document tree of a million rows would take gigabytes.
void printRowsAsJson(const Table& table, const std::vector<std::size_t>& indices, const TableLinks* links)
{
    std::string text = formatText(R"({{"dialect": "{}", "rows": [)", table.format().name);
    for (const std::size_t index : indices) {
        const Row& row = table.row(index);
        appendJsonRow(text.append(text.back() == '[' ? "" : ", "), row, true);
        if (links && links->launchesOf(row.key))
            text.insert(text.size() - 1, formatText(R"(, "share": {}, "used": {})", links->shareOf(row.key),
                                                    !links->launchesOf(row.key)->empty()));
    }
    printLine(text + "]}");
}

int showRows(const ShowOptions& options)
{
    RowQuery query{options.filter, false, columnNamed(options.sort), options.descending, columnNamed(options.group)};
    Table table = openTableAloud(options.file).table;
    const std::size_t total = table.size();
    if (!options.all)
        table.apply(patchToRemoveHidden(table));
    addDevicesToSharedKeys(table);
    CheckContext context;
    context.links = readLinksAloud(options.file);
    const TableLinks* links = context.links.get();
    if (links && !query.sortBy) {
        query.sortBy = Column::Share;
        query.descending = true;
    }
    const RowSelection selection = selectRows(table, query, context);
    if (options.json) {
        printRowsAsJson(table, selection.indices, links);
        return 0;
    }
    for (const auto& group : selection.groups) {
        const auto first = selection.indices.begin() + static_cast<std::ptrdiff_t>(group.first);
        printLine(formatText("{}{}: {}", group.first > 0 ? "\n" : "", group.value.empty() ? "(none)" : group.value,
                             countOf(group.count)));
        printRows(table, {first, first + static_cast<std::ptrdiff_t>(group.count)}, options.all, links);
    }
    if (!query.groupBy && !selection.indices.empty())
        printRows(table, selection.indices, options.all, links);
    const std::size_t hidden = total - table.size();
    printNote(formatText("{}{} ({}){}", options.filter.empty() ? "" : formatText("{} of ", selection.indices.size()),
                         countOf(table.size()), table.format().title,
                         hidden > 0 ? "; --all also shows " + countOf(hidden, "duplicate") + " without effect" : ""));
    if (const auto extras = describeExtras(table); !extras.empty())
        printNote("It also holds " + join(extras, ", ") + "; 'ndtune table contents' lists them.");
    if (links)
        printNote(formatText("Shares are of {} on {}, in: {}", formatMilliseconds(links->deviceMs), links->device,
                             links->command));
    return 0;
}

} // namespace

void addTableShow(Command table)
{
    const auto options = std::make_shared<ShowOptions>();
    Command command = table.subcommand("show", "List the rows in effect");
    command.text("FILE", options->file, "FILE", "A table", Command::Need::Required);
    command.flag("--json", options->json, "Print JSON");
    command.text("--filter", options->filter, "WORDS", "Only rows that match, as in 'gemm type:f16 x>4'");
    command.text("--sort", options->sort, "COLUMN", "Order the rows; a linked table's come by their share of time");
    command.flag("--descending", options->descending, "Largest first");
    command.text("--group", options->group, "COLUMN", "Group the rows");
    command.flag("--all", options->all, "Also the duplicates that an earlier row hides");
    command.footer("Columns: " + columnNames());
    command.action([options] { return showRows(*options); });
}

} // namespace ndtune
