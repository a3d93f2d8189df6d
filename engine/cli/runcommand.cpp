#include "engine/base/format.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/targetoptions.h"
#include "engine/cli/terminalobserver.h"
#include "engine/session/target.h"
#include "engine/table/tablefile.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

struct RunArguments {
    std::string target;
    std::string table;
    std::vector<std::string> outputs;
    std::optional<std::uint64_t> repeats;
    TargetOptions shared;
    DeviceOptions devices;
};

void printAsJson(const PipelinePass& pass)
{
    Json launches = Json::array();
    for (const auto& stage : pass.stages) {
        launches.push_back({{"key", stage.launch.key},
                            {"stage", stage.name},
                            {"gws", stage.launch.gws},
                            {"lws", stage.launch.lws},
                            {"parameters", toJson(stage.parameters)},
                            {"from_table", stage.fromTable},
                            {"time_ms", stage.ms},
                            {"count", stage.launches}});
    }
    printJson({{"launches", launches}});
}

void printAsText(const PipelinePass& pass)
{
    double total = 0;
    for (const auto& stage : pass.stages)
        total += stage.ms;
    const auto timeText = [](double ms) { return ms > 0 ? formatMilliseconds(ms) : "not measured"; };
    std::vector<std::vector<std::string>> rows{{"key", "global", "local", "from", "time", "share"}};
    for (const auto& stage : pass.stages) {
        rows.push_back({stage.launch.key, toString(stage.launch.gws), toString(stage.launch.lws),
                        stage.fromTable ? "table" : "default",
                        timeText(stage.ms) + (stage.launches > 1 ? formatText(" in {} launches", stage.launches) : ""),
                        total > 0 ? formatText("{:.0f}%", 100 * stage.ms / total) : ""});
    }
    if (pass.stages.size() > 1)
        rows.push_back({"total", "", "", "", timeText(total)});
    printColumns(rows);
    if (!pass.stages.empty() && !pass.stages.front().parameters.empty())
        printLine("with " + toString(pass.stages.front().parameters));
}

int run(const RunArguments& arguments)
{
    const auto outputs = parseAssignments("--output", arguments.outputs);
    PassOptions options{.repeats =
                            static_cast<unsigned>(std::min<std::uint64_t>(arguments.repeats.value_or(1), 1'000'000)),
                        .aclRelease = arguments.shared.release()};
    options.timeoutSeconds = arguments.shared.timeout.value_or(options.timeoutSeconds);
    options.buildTimeoutSeconds = arguments.shared.buildTimeout.value_or(options.buildTimeoutSeconds);
    for (const auto& [buffer, path] : outputs)
        options.buffers.push_back(buffer);
    std::vector<std::string> warnings;
    const auto table = arguments.table.empty() ? std::nullopt : std::optional(readTable(arguments.table, &warnings));
    std::ranges::for_each(warnings, printWarning);

    TerminalObserver observer(false);
    const auto targets = expandTarget(arguments.shared.request(arguments.target));
    if (targets.size() > 1 && !outputs.empty())
        throw InputError(formatText("--output needs one problem, and this target stands for {}", targets.size()));
    Session session(arguments.devices.choice(), observer);
    PipelinePass pass;
    for (const TargetRequest& target : targets) {
        PipelinePass part = session.run(target, options, table ? &*table : nullptr);
        pass.stages.insert(pass.stages.end(), part.stages.begin(), part.stages.end());
        pass.buffers = std::move(part.buffers);
    }
    // One buffer may go to several files.
    for (const std::string& word : arguments.outputs) {
        const auto [name, path] = *parseAssignments("--output", {word}).begin();
        if (const auto buffer = std::ranges::find(pass.buffers, name, &BufferData::name); buffer != pass.buffers.end())
            saveBuffer(*buffer, path);
    }
    if (arguments.shared.json)
        printAsJson(pass);
    else
        printAsText(pass);
    return 0;
}

} // namespace

void addRunCommand(Command program)
{
    const auto arguments = std::make_shared<RunArguments>();
    Command command = program.subcommand("run", "Run a kernel or a pipeline once, with a table's sizes");
    command.text("TARGET", arguments->target, "", "A built-in kernel, a problem file or a capture folder",
                 Command::Need::Required);
    command.text("--table", arguments->table, "FILE", "Launch with this table's rows");
    command.texts("--output", arguments->outputs, "BUFFER=FILE", "Save a buffer as a PNG, .npy or raw file");
    command.count("--repeat", arguments->repeats, 1, "Report the median time of this many passes");
    arguments->shared.addTo(command);
    arguments->devices.addTo(command);
    command.footer("Example:\n  ndtune run sobel3x3 --table tuning.json --input src=photo.jpg --output gx=edges.png");
    command.action([arguments] { return run(*arguments); });
}

} // namespace ndtune
