#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"
#include "engine/cli/tablecommon.h"
#include "engine/table/acl/aclformat.h"
#include "engine/table/acl/aclloader.h"
#include "engine/table/compare.h"
#include "engine/table/filecheck.h"
#include "engine/table/formats.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/limits.h"
#include "engine/table/pendingrows.h"

#include <algorithm>

namespace ndtune {

namespace {

struct ReportOptions {
    std::string file;
    std::string other;
    std::string release;
    CheckOptions check;
    bool json = false;
};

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

void printCheckAsJson(const FileCheck& report)
{
    constexpr const char* outcomes[] = {"reads", "refuses", "misreads"};
    std::vector<std::string> findings;
    for (const auto& finding : report.findings)
        findings.push_back(formatText(R"({{"level": "{}", "kind": "{}", "line": {}, "message": {}}})",
                                      toString(finding.level), finding.kind, finding.line,
                                      jsonString(finding.message)));
    std::vector<std::string> readers;
    const bool isAcl = report.table.format().application == aclFormat().application;
    for (const auto& verdict : isAcl ? report.readers : std::vector<ReaderVerdict>())
        readers.push_back(formatText(R"({{"releases": "{}", "outcome": "{}", "line": {}, "cause": {}}})",
                                     verdict.releases, outcomes[static_cast<int>(verdict.outcome)], verdict.line,
                                     jsonString(verdict.cause)));
    printLine(
        formatText(R"({{"dialect": "{}", "row_count": {}, "errors": {}, "warnings": {}, "findings": {}, "acl": {}}})",
                   report.table.format().name, report.table.size(), report.count(Finding::Level::Error),
                   report.count(Finding::Level::Warning), jsonList(findings), jsonList(readers)));
}

int check(const ReportOptions& options)
{
    const auto release = options.release.empty() ? std::nullopt : std::optional(parseAclRelease(options.release));
    const std::string bytes = readFile(options.file, maxTableBytes);
    CheckContext context = checkContextFor(options.check);
    context.links = readLinksAloud(options.file);
    if (!options.other.empty())
        context.programHashes = programHashesOf(options.other);
    FileCheck report = checkTableFile(bytes, options.file, context, release);
    if (!readPendingText(options.file).empty())
        report.findings.push_back({Finding::Level::Warning, "pending",
                                   "a search that is running or was killed has further rows in " +
                                       pendingPathOf(options.file) +
                                       "; any save takes them in, such as 'ndtune table dedupe'"});
    const std::size_t errors = report.count(Finding::Level::Error);
    if (options.json) {
        printCheckAsJson(report);
        return errors > 0 ? 1 : 0;
    }
    bool repairable = false;
    for (Finding finding : report.findings) {
        repairable = repairable || ((finding.kind == "acl_refuses" || finding.kind == "acl_misreads") &&
                                    finding.level != Finding::Level::Note);
        finding.message = toString(finding.level) + ": " + finding.message;
        printLine(located(finding, options.file));
    }
    printLine(formatText("{} ({}): {}, {}.", countOf(report.table.size()), report.table.format().title,
                         countOf(errors, "error"), countOf(report.count(Finding::Level::Warning), "warning")));
    for (const auto& verdict : report.readers) {
        if (verdict.reads())
            printLine(verdict.text() + ".");
    }
    if (repairable && report.table.format().takesOurKeys &&
        std::ranges::count(report.findings, "syntax", &Finding::kind) == 0) {
        const bool keepsFormat = report.table.format().application == aclFormat().application &&
                                 (!release || loaderOf(*release) == AclLoader::New);
        printLine("To make it load: " +
                  joinShellWords({"ndtune", "table", "convert", options.file, "--to",
                                  (keepsFormat ? report.table.format() : aclFormat()).name, "--out", "repaired.csv"}));
    }
    return errors > 0 ? 1 : 0;
}

int diff(const ReportOptions& options)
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
    std::vector<std::string> kinds;
    const auto extras = differingExtras(left, right);
    for (const ContentKind kind : extras)
        kinds.push_back(toString(kind));
    if (!kinds.empty())
        printNote("The files also differ in: " + join(kinds, ", ") + "; 'ndtune table contents' lists those.");
    if (const auto voided = describeVoided(left, options.file, ProgramHashes(right), options.other))
        printNote(*voided);
    return result.differences.empty() && std::ranges::count(extras, ContentKind::GemmRows) == 0 ? 0 : 1;
}

} // namespace

void addTableReports(Command table)
{
    const auto options = std::make_shared<ReportOptions>();
    const auto add = [&](const char* name, const char* description, const char* file,
                         int (*run)(const ReportOptions&)) {
        Command command = table.subcommand(name, description);
        command.text(file, options->file, file, "A table", Command::Need::Required);
        command.flag("--json", options->json, "Print JSON");
        command.action([options, run] { return run(*options); });
        return command;
    };

    Command checkCommand = add("check", "Find faults, and say which releases can read the file", "FILE", check);
    checkCommand.text("--acl-release", options->release, "V", "It is an error if this release cannot read it");
    checkCommand.text("--device", options->check.device, "INDEX|TEXT", "Check against this device's limits and driver");
    checkCommand.texts("--runner", options->check.runners, "COMMAND", "Reach the device through this command");
    checkCommand.texts("--target", options->check.targets, "TARGET", "Find stale rows of this problem too");
    checkCommand.texts("--set", options->check.settings, "NAME=VALUE", "A size or variant of those targets");
    checkCommand.text("--against", options->other, "FILE",
                      "Find the rows that the release of this MNN cache would drop");
    checkCommand.footer("Exit status: 0 no errors, 1 errors, 2 not a table.");

    Command diffCommand = add("diff", "Show side by side the rows that launch differently", "A", diff);
    diffCommand.text("B", options->other, "B", "Another table", Command::Need::Required);
    diffCommand.footer("Exit status: 0 the same, 1 they differ, 2 unreadable input.");
}

} // namespace ndtune
