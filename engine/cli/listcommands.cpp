#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/targetoptions.h"
#include "engine/cli/terminalobserver.h"
#include "engine/session/devicechoice.h"
#include "engine/session/target.h"
#include "engine/table/key.h"

#include <nlohmann/json.hpp>

namespace ndtune {

namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::array settingKinds{"size", "variant", "parameter"};

int listDevices(const DeviceOptions& options, bool json)
{
    TerminalObserver observer(false);
    const auto devices = Session(options.choice(), observer).devices();
    const std::size_t chosen = devices.empty() ? 0 : pickDevice(devices, options.device);
    Json list = Json::array();
    Rows rows{{"", "device", "type", "platform", "units", "max group", "memory", "keys end in"}};
    for (std::size_t index = 0; index < devices.size(); ++index) {
        const DeviceInfo& device = devices[index];
        Json& entry = list.emplace_back(toJson(device));
        entry["index"] = index;
        entry["default"] = index == chosen;
        entry["acl_target"] = aclTarget(device.name);
        rows.push_back({formatText("{}{}", index, index == chosen ? "*" : ""), device.name, device.type,
                        device.platform, std::to_string(device.computeUnits), std::to_string(device.maxGroupSize),
                        formatBytes(device.globalMemoryBytes), tableKey("", device)});
    }
    if (json)
        printJson({{"devices", list}});
    if (devices.empty())
        throw Error(noDeviceAdvice());
    if (!json)
        printColumns(rows);
    return 0;
}

Json kernelJson(const TargetSummary& kernel)
{
    Json json{{"id", kernel.id},           {"description", kernel.description}, {"path", kernel.path},
              {"settings", Json::array()}, {"buffers", Json::array()},          {"stages", Json::array()}};
    for (const auto& setting : kernel.settings) {
        Json choices = Json::array();
        for (const Value& choice : setting.choices)
            choices.push_back(toJson(choice));
        json["settings"].push_back({{"name", setting.name},
                                    {"kind", settingKinds.at(static_cast<std::size_t>(setting.kind))},
                                    {"value", toJson(setting.value)},
                                    {"choices", choices}});
    }
    for (const auto& buffer : kernel.buffers)
        json["buffers"].push_back({{"name", buffer.name},
                                   {"type", buffer.type},
                                   {"bytes", buffer.bytes},
                                   {"takes_picture", buffer.takesPicture}});
    for (const auto& stage : kernel.stages)
        json["stages"].push_back({{"name", stage.name},
                                  {"kernel", stage.kernel},
                                  {"config_id", stage.configId},
                                  {"gws", stage.gws},
                                  {"tunable", stage.tunable}});
    return json;
}

void printKernel(const TargetSummary& kernel)
{
    printLine(formatText("{}: {}\n{}", kernel.id, kernel.description, kernel.path));
    Rows rows;
    for (const auto& setting : kernel.settings) {
        std::vector<std::string> choices;
        for (const Value& choice : setting.choices)
            choices.push_back(toString(choice));
        rows.push_back({"", settingKinds.at(static_cast<std::size_t>(setting.kind)), setting.name,
                        toString(setting.value), join(choices, " ")});
    }
    for (const auto& buffer : kernel.buffers)
        rows.push_back({"", "buffer", buffer.name, buffer.type,
                        formatBytes(buffer.bytes) + (buffer.takesPicture ? ", takes a picture" : "")});
    for (const auto& stage : kernel.stages)
        rows.push_back(
            {"", "stage", stage.name, toString(stage.gws), stage.configId + (stage.tunable ? "" : ", not tuned")});
    printColumns(rows);
}

int listKernels(const std::vector<std::string>& targets, const std::vector<std::string>& settings, bool json)
{
    if (targets.empty() && !settings.empty())
        throw InputError("--set needs a TARGET");
    std::vector<TargetSummary> kernels = targets.empty() ? builtinKernels() : std::vector<TargetSummary>();
    for (const auto& target : targets)
        kernels.push_back(describeTarget({target, parseAssignments("--set", settings)}));
    Json list = Json::array();
    Rows rows;
    for (const TargetSummary& kernel : kernels) {
        if (json)
            list.push_back(kernelJson(kernel));
        else if (targets.empty())
            rows.push_back({kernel.id, kernel.description});
        else
            printKernel(kernel);
    }
    if (json)
        printJson({{"kernels", list}});
    printColumns(rows);
    return 0;
}

} // namespace

void addListCommands(Command program)
{
    struct Arguments {
        DeviceOptions devices;
        std::vector<std::string> targets;
        std::vector<std::string> settings;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command devices = program.subcommand("devices", "List the OpenCL devices; * marks the one in use");
    devices.flag("--json", arguments->json, "Print JSON");
    arguments->devices.addTo(devices);
    devices.action([arguments] { return listDevices(arguments->devices, arguments->json); });

    Command kernels =
        program.subcommand("kernels", "List the built-in kernels, or show one's settings, buffers and stages");
    kernels.texts("TARGET", arguments->targets, "", "A built-in kernel or a problem file");
    kernels.texts("--set", arguments->settings, "NAME=VALUE", "Show the target at another size or variant");
    kernels.flag("--json", arguments->json, "Print JSON");
    kernels.action([arguments] { return listKernels(arguments->targets, arguments->settings, arguments->json); });
}

} // namespace ndtune
