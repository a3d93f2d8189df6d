#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"
#include "engine/table/acl/aclformat.h"
#include "engine/table/acl/aclloader.h"
#include "engine/table/compare.h"
#include "engine/table/edits.h"
#include "engine/table/filecheck.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/limits.h"
#include "engine/table/query.h"

#include <algorithm>

namespace ndtune {

namespace {

struct Options {
    std::string file;
    std::string other;
    std::string filter;
    std::string sort;
    std::string group;
    std::string release;
    CheckOptions check;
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

// A document tree of a million rows would take gigabytes, so these reports write their JSON as text.
std::string jsonOf(const Row* row)
{
    std::string text;
    if (row)
        appendJsonRow(text, *row, true);
    return row ? text : "null";
}

std::string jsonList(const std::vector<std::string>& items)
{
    return "[" + join(items, ", ") + "]";
}

void printRows(const Table& table, const std::vector<std::size_t>& indices, bool markHidden)
{
    using enum Column;
    std::vector<std::vector<std::string>> lines(indices.size() + 1);
    for (const Column column :
         {Key, X, Y, Z, Wbsm, Parameters, Time, Speedup, Origin, Overrides, Rewrite, Rule, Program, Device}) {
        const std::string blank = cellText(Row(), column);
        const auto says = [&](std::size_t index) { return cellText(table.row(index), column) != blank; };
        if (column > Z && std::ranges::none_of(indices, says))
            continue;
        lines[0].emplace_back(infoOf(column).title);
        for (std::size_t at = 0; at < indices.size(); ++at)
            lines[at + 1].push_back(cellText(table.row(indices[at]), column));
    }
    for (std::size_t at = 0; markHidden && at < indices.size(); ++at)
        lines[at + 1].emplace_back(table.isInEffect(indices[at]) ? "" : "(duplicate, no effect)");
    printColumns(lines);
}

int show(const Options& options)
{
    const RowQuery query{options.filter, false, columnNamed(options.sort), options.descending,
                         columnNamed(options.group)};
    Table table = openTableAloud(options.file).table;
    const std::size_t total = table.size();
    if (!options.all)
        table.apply(patchToRemoveHidden(table));
    const RowSelection selection = selectRows(table, query);
    if (options.json) {
        std::string text = formatText(R"({{"dialect": "{}", "rows": [)", table.format().name);
        for (const std::size_t index : selection.indices)
            appendJsonRow(text.append(text.back() == '[' ? "" : ", "), table.row(index), true);
        printLine(text + "]}");
        return 0;
    }
    for (const auto& group : selection.groups) {
        const auto first = selection.indices.begin() + static_cast<std::ptrdiff_t>(group.first);
        printLine(formatText("{}{}: {}", group.first > 0 ? "\n" : "", group.value.empty() ? "(none)" : group.value,
                             countOf(group.count)));
        printRows(table, {first, first + static_cast<std::ptrdiff_t>(group.count)}, options.all);
    }
    if (!query.groupBy && !selection.indices.empty())
        printRows(table, selection.indices, options.all);
    const std::size_t hidden = total - table.size();
    printNote(formatText("{}{} ({}){}", options.filter.empty() ? "" : formatText("{} of ", selection.indices.size()),
                         countOf(table.size()), table.format().title,
                         hidden > 0 ? "; --all also shows " + countOf(hidden, "duplicate") + " without effect" : ""));
    return 0;
}

void printCheckAsJson(const FileCheck& report)
{
    constexpr const char* outcomes[] = {"reads", "refuses", "misreads"};
    std::vector<std::string> findings;
    for (const auto& finding : report.findings)
        findings.push_back(formatText(R"({{"level": "{}", "kind": "{}", "line": {}, "message": {}}})",
                                      toString(finding.level), finding.kind, finding.line,
                                      jsonString(finding.message)));
    std::vector<std::string> readers;
    for (const auto& verdict : report.readers)
        readers.push_back(formatText(R"({{"releases": "{}", "outcome": "{}", "line": {}, "cause": {}}})",
                                     verdict.releases, outcomes[static_cast<int>(verdict.outcome)], verdict.line,
                                     jsonString(verdict.cause)));
    printLine(
        formatText(R"({{"dialect": "{}", "row_count": {}, "errors": {}, "warnings": {}, "findings": {}, "acl": {}}})",
                   report.table.format().name, report.table.size(), report.count(Finding::Level::Error),
                   report.count(Finding::Level::Warning), jsonList(findings), jsonList(readers)));
}

int check(const Options& options)
{
    const auto release = options.release.empty() ? std::nullopt : std::optional(parseAclRelease(options.release));
    const std::string bytes = readFile(options.file, maxTableBytes);
    const FileCheck report = checkTableFile(bytes, options.file, checkContextFor(options.check), release);
    const std::size_t errors = report.count(Finding::Level::Error);
    if (options.json) {
        printCheckAsJson(report);
        return errors > 0 ? 1 : 0;
    }
    bool repairable = false;
    for (Finding finding : report.findings) {
        repairable = repairable || (finding.kind.starts_with("acl_") && finding.level != Finding::Level::Note);
        finding.message = toString(finding.level) + ": " + finding.message;
        printLine(located(finding, options.file));
    }
    printLine(formatText("{} ({}): {}, {}.", countOf(report.table.size()), report.table.format().title,
                         countOf(errors, "error"), countOf(report.count(Finding::Level::Warning), "warning")));
    for (const auto& verdict : report.readers) {
        if (verdict.reads())
            printLine(verdict.text() + ".");
    }
    if (repairable && std::ranges::count(report.findings, "syntax", &Finding::kind) == 0) {
        const bool keepsFormat = !report.readers.empty() && (!release || loaderOf(*release) == AclLoader::New);
        printLine("To make it load: " +
                  joinShellWords({"ndtune", "table", "convert", options.file, "--to",
                                  (keepsFormat ? report.table.format() : aclFormat()).name, "--out", "repaired.csv"}));
    }
    return errors > 0 ? 1 : 0;
}

int diff(const Options& options)
{
    const Table left = openTableAloud(options.file).table;
    const Table right = openTableAloud(options.other).table;
    const TableDiff result = diffTables(left, right);
    std::vector<std::string> items;
    std::vector<std::vector<std::string>> lines = {{"", "Key", options.file, options.other}};
    for (const auto& difference : result.differences) {
        const Row& row = difference.either();
        const auto side = [](const Row* held) { return held ? settingsText(*held) : "-"; };
        if (options.json)
            items.push_back(formatText(R"({{"key": {}, "a": {}, "b": {}}})", jsonString(row.key),
                                       jsonOf(difference.left), jsonOf(difference.right)));
        else
            lines.push_back({!difference.left    ? "+"
                             : !difference.right ? "-"
                                                 : "~",
                             rowTitle(row), side(difference.left), side(difference.right)});
    }
    if (options.json)
        printLine(formatText(R"({{"same": {}, "differences": {}}})", result.same, jsonList(items)));
    else if (!result.differences.empty())
        printColumns(lines);
    if (!options.json)
        printNote(
            formatText("{}; {} the same", countOf(result.differences.size(), "difference"), countOf(result.same)));
    return result.differences.empty() ? 0 : 1;
}

} // namespace

void addTableReports(Command table)
{
    const auto options = std::make_shared<Options>();
    const auto add = [&](const char* name, const char* description, const char* file, int (*run)(const Options&)) {
        Command command = table.subcommand(name, description);
        command.text(file, options->file, file, "A table", Command::Need::Required);
        command.flag("--json", options->json, "Print JSON");
        command.action([options, run] { return run(*options); });
        return command;
    };

    Command showCommand = add("show", "List the rows in effect", "FILE", show);
    showCommand.text("--filter", options->filter, "WORDS", "Only rows that match, as in 'gemm type:f16 x>4'");
    showCommand.text("--sort", options->sort, "COLUMN", "Order the rows");
    showCommand.flag("--descending", options->descending, "Largest first");
    showCommand.text("--group", options->group, "COLUMN", "Group the rows");
    showCommand.flag("--all", options->all, "Also the duplicates that an earlier row hides");
    showCommand.footer("Columns: " + columnNames());

    Command checkCommand = add("check", "Find faults, and say which ACL releases can read the file", "FILE", check);
    checkCommand.text("--acl-release", options->release, "V", "It is an error if this release cannot read it");
    checkCommand.text("--device", options->check.device, "INDEX|TEXT", "Check against this device's limits and driver");
    checkCommand.texts("--runner", options->check.runners, "COMMAND", "Reach the device through this command");
    checkCommand.texts("--target", options->check.targets, "TARGET", "Find stale rows of this problem too");
    checkCommand.texts("--set", options->check.settings, "NAME=VALUE", "A size or variant of those targets");
    checkCommand.footer("Exit status: 0 no errors, 1 errors, 2 not a table.");

    Command diffCommand = add("diff", "Show side by side the rows that launch differently", "A", diff);
    diffCommand.text("B", options->other, "B", "Another table", Command::Need::Required);
    diffCommand.footer("Exit status: 0 the same, 1 they differ, 2 unreadable input.");
}

} // namespace ndtune
