#include "engine/base/error.h"
#include "engine/cli/commands.h"
#include "engine/cli/commonreport.h"
#include "engine/cli/console.h"
#include "engine/cli/interruption.h"
#include "engine/cli/targetoptions.h"
#include "engine/cli/terminalobserver.h"
#include "engine/cli/tunereport.h"
#include "engine/program/capturedtuning.h"
#include "engine/program/problemrule.h"
#include "engine/session/campaign.h"
#include "engine/session/capturetarget.h"
#include "engine/session/configlist.h"
#include "engine/session/target.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace ndtune {

namespace {

struct TuneArguments {
    std::vector<std::string> targets;
    TargetOptions shared;
    DeviceOptions devices;
    TuneOptions options;
    std::string mode = "auto";
    std::string pipeline;
    std::string rewrites = "none";
    std::string table;
    std::string setList;
    std::optional<std::uint64_t> seed;
    std::vector<std::string> kernels;
    std::optional<std::uint64_t> top;
    bool common = false;
    bool generalise = false;

    Campaign campaign() const
    {
        Campaign campaign{.devices = devices.choices(), .options = options, .table = table};
        campaign.options.mode = parseMode(mode).value();
        campaign.options.explain = true;
        campaign.options.seed = seed.value_or(options.seed);
        campaign.options.timeoutSeconds = shared.timeout.value_or(options.timeoutSeconds);
        campaign.options.buildTimeoutSeconds = shared.buildTimeout.value_or(options.buildTimeoutSeconds);
        campaign.options.aclRelease = shared.release();
        campaign.options.rewrite.kinds = parseRewriteKinds(rewrites);
        if (!pipeline.empty())
            campaign.options.pipeline = pipeline == "joint" ? PipelineTuning::Joint : PipelineTuning::StageByStage;
        for (const auto& target : targets)
            std::ranges::move(expandTarget(shared.request(target)), std::back_inserter(campaign.targets));
        campaign.targets = selectTargets(std::move(campaign.targets), kernels, top);
        if (setList.empty())
            return campaign;
        std::vector<std::string> notes;
        for (const TargetRequest& target : std::exchange(campaign.targets, {}))
            std::ranges::move(applySetList(target, setList, notes), std::back_inserter(campaign.targets));
        std::ranges::for_each(notes, printWarning);
        return campaign;
    }
};

/// Nothing after a stop request.
std::vector<CommonSize> commonSizes(const Campaign& campaign, const std::vector<Run>& runs, const std::stop_token& stop)
{
    RunObserver nobody;
    Session session(campaign.devices.front(), nobody);
    try {
        return chooseCommonSizes(runs, [&](const RunInfo& info, const auto& configurations, unsigned samples) {
            auto measured = session.measure(info, configurations, samples, campaign.options.timeoutSeconds, stop);
            if (stop.stop_requested())
                throw Stopped();
            return measured;
        });
    } catch (const Stopped&) {
        return {};
    }
}

int tune(const TuneArguments& arguments)
{
    const Campaign campaign = arguments.campaign();
    if (arguments.generalise)
        requireTableForRules(campaign.table);
    const Interruption interruption;
    TerminalObserver observer(!arguments.shared.json);
    auto [runs, error] = runCampaign(campaign, observer, interruption.token());
    std::vector<CommonSize> common;
    try {
        if (arguments.generalise && !error)
            saveRules(campaign, runs, observer, interruption.token());
        if (arguments.common && !error)
            common = commonSizes(campaign, runs, interruption.token());
    } catch (const Error&) {
        error = std::current_exception();
    }

    if (!arguments.shared.json) {
        printPipelines(runs);
        if (campaign.targets.size() > 1 || (!runs.empty() && isCapturedProblem(campaign.targets.front().target)))
            std::ranges::for_each(tuningSummary(runs, campaign.table), printLine);
        printCommonSizes(common);
    } else if (!runs.empty() || !error) {
        Json json = tuneJson(runs);
        if (arguments.common)
            json["common"] = commonSizesJson(common);
        printJson(json);
    }
    if (error)
        std::rethrow_exception(error);
    if (interruption.exitStatus() != 0) {
        observer.noted(Severity::Note, campaign.options.journal.empty()
                                           ? "Stopped. With --journal FILE, a stopped search can be resumed."
                                           : "Stopped. The same command resumes from the journal.");
        return interruption.exitStatus();
    }
    return std::ranges::any_of(runs, [](const Run& run) { return run.result->verdict == Verdict::Failed; }) ? 1 : 0;
}

} // namespace

void addTuneCommand(Command program)
{
    const auto arguments = std::make_shared<TuneArguments>();
    TuneOptions& options = arguments->options;
    Command command = program.subcommand("tune", "Find the fastest local size and parameters");
    command.texts("TARGET", arguments->targets, "",
                  "A built-in kernel, a problem file, a capture folder or a recorded space", Command::Need::Required);
    command.choice("--mode", arguments->mode, modeNames(),
                   "auto (the default) is guided by a model; the next three walk ACL's lists; full tries everything");
    command.text("--table", arguments->table, "FILE",
                 "Use this table's rows, and add the missing ones (a new .csv is ACL's, else JSON)");
    command.text(
        "--rewrite", arguments->rewrites, "NAMES",
        "Also search rewrites of the kernel: all, or some of noalias,constants,coarsen,reorder,unroll,options");
    command.flag("--retune", options.retune, "Search even where the table has a row, which is then the baseline");
    command.text("--journal", options.journal, "FILE", "Record every launch, and resume from what is there");
    command.count("--max-launches", options.budget.maxLaunches, 1,
                  "The budget of each search in launches, of every kind");
    command.count("--max-configs", options.budget.maxConfigs, 1, "The budget in distinct configurations");
    command.seconds("--max-seconds", options.budget.maxSeconds, 0.01, "The budget in wall time");
    command.count("--seed", arguments->seed, 0, "Seeds the search (default: 1)");
    command.texts("--kernel", arguments->kernels, "PATTERN", "Tune only these kernels; * and ? are wildcards");
    command.count("--top", arguments->top, 1, "Tune only the launches of a capture that took the most device time");
    command.flag("--generalise", arguments->generalise, "Give each new row a checked rule for other global sizes");
    command.flag("--common", arguments->common,
                 "Also find the one size that does best over all targets, and what it costs each");
    command.flag("--cold", options.coldCaches, "Empty the device's caches before each launch");
    command.choice("--pipeline", arguments->pipeline, {"joint", "stages"},
                   "Tune a pipeline as a whole, or stage by stage");
    command.texts("--stage", options.stages, "NAME", "Tune only this stage");
    command.text("--set-list", arguments->setList, "FILE",
                 "Tune once for each row of a CSV file of settings, such as ACL's GEMM shapes");
    command.text("--config-list", options.configList, "FILE",
                 "Try each row of a CSV file of parameter values, and no other values");
    arguments->shared.addTo(command);
    arguments->devices.addTo(command);
    command.footer("Examples:\n"
                   "  ndtune tune sobel3x3 --input src=photo.jpg --table tuning.json\n"
                   "  ndtune tune blur --set width=640,1280,1920 --journal blur.jsonl\n"
                   "  ndtune tune my.toml --mode normal --table acl_tuner.csv --runner 'ssh board ndtune-runner'");
    command.action([arguments] { return tune(*arguments); });
}

} // namespace ndtune
