#include "engine/analysis/warpshape.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/commands.h"
#include "engine/cli/console.h"
#include "engine/cli/explainreport.h"
#include "engine/cli/targetoptions.h"
#include "engine/cli/terminalobserver.h"
#include "engine/search/journal.h"
#include "engine/session/filekind.h"
#include "engine/session/loading.h"
#include "engine/table/tablefile.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

struct ExplainArguments {
    std::string target;
    std::vector<std::string> sizes;
    std::optional<std::uint64_t> lanes;
    std::string table;
    std::string journal;
    std::string timing = "quick";
    ExplainOptions given;
    TargetOptions shared;
    DeviceOptions devices;

    ExplainOptions options() const
    {
        constexpr std::uint64_t maxItems = 16384;
        ExplainOptions options = given;
        for (const std::string& text : sizes) {
            const auto lws = parseSize(text);
            if (!lws || (volume(*lws) == 0 && *lws != driverChoice) || volume(*lws) > maxItems)
                throw InputError(formatText("--lws takes a size such as 32,8,1 of at most {} work-items, not {}",
                                            maxItems, inQuotes(text)));
            options.sizes.push_back(*lws);
        }
        if (lanes > WarpShape::maxLanes)
            throw InputError(formatText("--lanes takes at most {}", WarpShape::maxLanes));
        if (lanes)
            options.lanes = static_cast<std::uint32_t>(*lanes);
        if (timing != "quick")
            options.timing = timing == "always" ? ExplainOptions::Timing::Always : ExplainOptions::Timing::Never;
        options.timeoutSeconds = shared.timeout.value_or(options.timeoutSeconds);
        options.aclRelease = shared.release();
        return options;
    }
};

std::vector<Run> runsToExplain(const std::string& path)
{
    JournalContent content = readJournal(path);
    std::ranges::for_each(content.warnings, printWarning);
    std::vector<Run> runs;
    for (JournalledRun& each : content.runs)
        runs.push_back(std::move(each.run));
    return runs;
}

std::vector<ExplainedKernel> explainKernels(const ExplainArguments& arguments)
{
    const ExplainOptions options = arguments.options();
    std::vector<ExplainedKernel> kernels;
    if (fileKind(targetPath(arguments.target)) == FileKind::Journal) {
        for (const Run& run : runsToExplain(arguments.target))
            kernels.push_back(explainRun(run, options, {}));
        return kernels;
    }
    std::vector<std::string> warnings;
    const auto table = arguments.table.empty() ? std::nullopt : std::optional(readTable(arguments.table, &warnings));
    std::ranges::for_each(warnings, printWarning);
    const std::vector<Run> runs = arguments.journal.empty() ? std::vector<Run>() : runsToExplain(arguments.journal);
    TerminalObserver observer(false);
    Session session(arguments.devices.choice(), observer);
    for (const TargetRequest& target : expandTarget(arguments.shared.request(arguments.target)))
        std::ranges::move(explainTarget(session, target, options, table ? &*table : nullptr, runs, {}),
                          std::back_inserter(kernels));
    const auto hasOneSize = [](const ExplainedKernel& kernel) { return kernel.sizes.size() == 1; };
    if ((table || !runs.empty()) && options.sizes.empty() && std::ranges::all_of(kernels, hasOneSize))
        printNote(formatText("{} holds no other configuration than the baseline for this target and device",
                             table ? arguments.table : arguments.journal));
    return kernels;
}

int explain(const ExplainArguments& arguments)
{
    const std::vector<ExplainedKernel> kernels = explainKernels(arguments);
    if (!kernels.empty() && !kernels.front().whyNoPeaks.empty())
        printWarning("the device's peaks could not be measured: " + kernels.front().whyNoPeaks);
    if (arguments.shared.json) {
        printJson(explainJson(kernels));
        return 0;
    }
    for (const ExplainedKernel& kernel : kernels) {
        if (&kernel != &kernels.front())
            printLine("");
        printExplanation(kernel);
    }
    return 0;
}

} // namespace

void addExplainCommand(Command program)
{
    const auto arguments = std::make_shared<ExplainArguments>();
    Command command = program.subcommand("explain", "Show why a kernel takes its time, and what to change");
    command.text("TARGET", arguments->target, "", "A built-in kernel, a problem file, a capture folder or a journal",
                 Command::Need::Required);
    command.texts("--lws", arguments->sizes, "X,Y,Z", "Explain this local size, beside the baseline");
    command.count("--lanes", arguments->lanes, 1, "Model a generic GPU with so many lanes in a warp, and time nothing");
    command.text("--table", arguments->table, "FILE", "Explain this table's row beside the baseline");
    command.text("--journal", arguments->journal, "FILE", "Explain this journal's winner beside the baseline");
    command.texts("--stage", arguments->given.stages, "NAME", "Explain only this stage");
    command.choice("--timing", arguments->timing, {"quick", "always", "never"},
                   "When to time the launch: by default, where that is quick and safe");
    command.flag("--measure-peaks", arguments->given.measurePeaksAgain, "Measure the device's peaks again");
    arguments->shared.addTo(command);
    arguments->devices.addTo(command);
    command.footer("Examples:\n"
                   "  ndtune explain transpose --lws 256,1 --lws 8,32\n"
                   "  ndtune explain my.toml --lanes 32 --table tuning.json");
    command.action([arguments] { return explain(*arguments); });
}

} // namespace ndtune
