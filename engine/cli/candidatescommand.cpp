#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/search/strategies.h"
#include "engine/space/aclcandidates.h"

#include <algorithm>

namespace ndtune {

namespace {

struct Arguments {
    std::string gws;
    std::string mode;
    std::string release;
    bool wbsm = false;
    bool json = false;
};

int listCandidates(const Arguments& arguments)
{
    const auto gws = parseSize(arguments.gws);
    if (!gws || std::ranges::count(*gws, 0U) != 0)
        throw InputError("--gws takes one to three whole numbers from 1 up, such as 1920,1080, not " +
                         inQuotes(arguments.gws));
    std::optional<AclRelease> release;
    if (!arguments.release.empty())
        release = parseAclRelease(arguments.release);
    if (arguments.wbsm && !aclTunesWbsm(release))
        throw InputError(
            formatText("--wbsm needs ACL 21.02 or later: {} has no batch size modifier", arguments.release));

    std::vector<std::string> entries;
    for (const auto& candidate : aclCandidates(*gws, *parseMode(arguments.mode), release, arguments.wbsm)) {
        const auto [x, y, z] = candidate.lws;
        if (arguments.json)
            entries.push_back(formatText(R"({{"lws":[{},{},{}],"wbsm":{}}})", x, y, z, candidate.wbsm));
        else if (arguments.wbsm)
            entries.push_back(formatText("{};{};{};{}", x, y, z, candidate.wbsm));
        else
            entries.push_back(formatText("{};{};{}", x, y, z));
    }
    printLine(arguments.json ? R"({"candidates":[)" + join(entries, ",") + "]}" : join(entries, "\n"));
    return 0;
}

} // namespace

void addCandidatesCommand(Command program)
{
    const auto arguments = std::make_shared<Arguments>();
    Command command = program.subcommand("candidates", "List the local sizes that ACL's tuner would consider");
    command.text("--gws", arguments->gws, "X[,Y[,Z]]", "The global work size", Command::Need::Required);
    command.choice("--mode", arguments->mode, modeNames(isAclMode), "Which of ACL's lists", Command::Need::Required);
    command.text("--acl-release", arguments->release, "V", "Follow this release's rules, such as 20.11 or 52.3.0");
    command.flag("--wbsm", arguments->wbsm, "Include the work-group batch size modifier");
    command.flag("--json", arguments->json, "Print JSON");
    command.footer("Prints one x;y;z[;wbsm] a line, in ACL's order and before any filter.");
    command.action([arguments] { return listCandidates(*arguments); });
}

} // namespace ndtune
