#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/capture/childprocess.h"
#include "engine/cli/console.h"
#include "engine/cli/interruption.h"
#include "engine/cli/programoptions.h"
#include "engine/cli/tablecommon.h"
#include "engine/program/acllink.h"
#include "engine/table/limits.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

struct LinkArguments : ProgramOptions {
    std::string file;
};

void printLinks(const AclLinks& result, const LinkArguments& arguments)
{
    const TableLinks& links = result.links;
    std::vector<std::string> keys;
    for (const auto& [key, launches] : links.rows)
        keys.push_back(key);
    std::ranges::stable_sort(keys, std::greater(), [&](const std::string& key) {
        return std::pair(links.shareOf(key), links.launchesOf(key)->size());
    });
    std::vector<std::vector<std::string>> lines{{"Share", "Local size", "Launches", "Key"}};
    std::size_t unused = 0;
    std::uint64_t launchCount = 0;
    double share = 0;
    for (const std::string& key : keys) {
        const auto& launches = *links.launchesOf(key);
        const Size3& lws = result.table.find(key, "")->lws;
        lines.push_back({launches.empty() ? "-" : formatText("{:.1f}%", 100 * links.shareOf(key)), toString(lws),
                         launchesText(launches), key});
        unused += launches.empty();
        share += links.shareOf(key);
        for (const RowLaunch& launch : launches) {
            launchCount += launch.count;
            if (const auto why = whyAclDrops(lws, launch))
                printWarning(formatText("ACL drops the size of {}: {}", key, *why));
        }
    }
    printColumns(lines);
    printLine(formatText("{} of {} serve {} of {} launches, and {:.1f}% of {} of device time. {}.",
                         keys.size() - unused, countOf(keys.size()), launchCount, links.launches, 100 * share,
                         formatMilliseconds(links.deviceMs),
                         unused == 0 ? "Every row is used" : "Never used: " + countOf(unused)));
    std::vector<std::string> next{"ndtune", "optimize", "--acl-table", arguments.file, "--"};
    next.insert(next.end(), arguments.program.begin(), arguments.program.end());
    printNote("Next: " + joinShellWords(next));
}

int linkTable(const LinkArguments& arguments)
{
    if (arguments.program.empty())
        throw InputError("name the program to run after --");
    if (!arguments.report.empty())
        requireFolderOf(arguments.report);
    const auto beforeRun = [](unsigned number) {
        printNote(formatText("Run {} of the program, on a copy of the table", number));
    };
    const Interruption interruption;
    AclLinks result;
    try {
        result = linkAclTable({arguments.program}, arguments.file,
                              {.capture = arguments.captureOptions(), .beforeRun = beforeRun}, interruption.token());
    } catch (const CannotStart& error) {
        printError(error.what());
        return error.status();
    }
    std::ranges::for_each(result.warnings, printWarning);
    if (result.stopped)
        return interruption.exitStatus();
    if (!result.failure.empty()) {
        if (!result.lastOutput.empty())
            printNote(std::string(trimmed(result.lastOutput)));
        printError(result.failure);
        return result.status;
    }
    Json json = toJson(result.links);
    json["runs"] = result.runs;
    json["warnings"] = result.warnings;
    if (!arguments.report.empty())
        replaceFile(arguments.report, dumpJson(json, 2) + "\n");
    if (arguments.json)
        printJson(json);
    else
        printLinks(result, arguments);
    return 0;
}

} // namespace

void addTableLink(Command table)
{
    const auto arguments = std::make_shared<LinkArguments>();
    Command command = table.subcommand("link", "Find which of a program's launches each row of an ACL table serves");
    command.text("FILE", arguments->file, "FILE", "An ACL table, which is not changed", Command::Need::Required);
    command.text("--out", arguments->out, "DIR", "Keep copies of the launches in this folder");
    arguments->addTo(command);
    command.footer("{table} in the program's arguments stands for the table that it is to load. The links are kept in "
                   "FILE.links.json.\n"
                   "Example: ndtune table link acl_tuner.csv -- ./network {table}");
    command.action([arguments] { return linkTable(*arguments); });
}

} // namespace ndtune
