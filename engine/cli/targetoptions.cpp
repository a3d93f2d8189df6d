#include "engine/cli/targetoptions.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"

namespace ndtune {

void DeviceOptions::addTo(Command command)
{
    command.text("--device", device, "INDEX|TEXT",
                 "The device, by its index or part of its name (default: the first GPU)");
    command.texts("--runner", runners, "COMMAND",
                  "Reach the device through a command, such as 'ssh board ndtune-runner'");
}

std::vector<DeviceChoice> DeviceOptions::choices() const
{
    std::vector<DeviceChoice> all;
    for (const auto& runner : runners) {
        all.push_back({splitShellWords(runner), device});
        if (all.back().runner.empty())
            throw InputError("--runner needs a command");
    }
    if (all.empty())
        all.push_back({{}, device});
    return all;
}

DeviceChoice DeviceOptions::choice() const
{
    if (runners.size() > 1)
        throw InputError("only 'tune' takes several runners");
    return choices().front();
}

void TargetOptions::addTo(Command command)
{
    command.texts("--set", settings, "NAME=VALUE", "Change a size, choose a variant or pin a parameter");
    command.texts("--input", inputs, "BUFFER=FILE", "Fill a buffer from a PNG, JPEG, .npy or raw file");
    command.seconds("--timeout", timeout, 0.01, "The limit on one launch (default: 10)");
    command.seconds("--build-timeout", buildTimeout, 0.01, "The limit on one build (default: 300)");
    command.text("--acl-release", aclRelease, "VERSION",
                 "Follow one ACL release's keys and lists, such as 20.11 or 52.3.0");
    command.flag("--json", json, "Print JSON");
}

TargetRequest TargetOptions::request(const std::string& target) const
{
    return {target, parseAssignments("--set", settings), parseAssignments("--input", inputs)};
}

std::optional<AclRelease> TargetOptions::release() const
{
    return aclRelease.empty() ? std::nullopt : std::optional(parseAclRelease(aclRelease));
}

std::map<std::string, std::string> parseAssignments(const std::string& option, const std::vector<std::string>& words)
{
    std::map<std::string, std::string> assignments;
    for (const auto& word : words) {
        const auto equals = word.find('=');
        if (equals == 0 || equals == std::string::npos || equals + 1 == word.size())
            throw InputError(formatText("{} takes NAME=VALUE, not {}", option, inQuotes(word)));
        assignments[std::string(trimmed(word.substr(0, equals)))] = word.substr(equals + 1);
    }
    return assignments;
}

} // namespace ndtune
