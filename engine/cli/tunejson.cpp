#include "engine/cli/explainreport.h"
#include "engine/cli/rewritereport.h"
#include "engine/cli/tunereport.h"
#include "engine/session/rows.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ndtune {

namespace {

Size3 launchedSize(const Run& run, const Configuration& configuration)
{
    const auto tied = run.tiedSizes.find(configuration);
    return tied != run.tiedSizes.end() ? tied->second : configuration.lws;
}

Json launchedJson(const Configuration& configuration, const Run& run)
{
    return {{"lws", launchedSize(run, configuration)},
            {"wbsm", configuration.wbsm},
            {"parameters", toJson(configuration.parameters)}};
}

Json bestJson(const Run& run)
{
    const Result& result = *run.result;
    Json best = launchedJson(result.best, run);
    const auto lead = std::ranges::find(result.stages, run.info.leadKey, &StageLaunch::key);
    best["gws"] = lead != result.stages.end() ? lead->gws
                  : result.stages.empty()     ? run.info.rules.gws
                                              : result.stages.front().gws;
    best["rewrite"] = winningRewriteJson(result);
    best["time_ms"] = result.bestMs;
    best["worst_ms"] = result.bestWorstMs;
    best["above_kernel_limit"] = isAboveKernelLimit(run.info, launchedSize(run, result.best));
    if (!run.info.metric.unit.empty() && result.bestMs > 0)
        best["metric"] = {{"unit", run.info.metric.unit}, {"value", run.info.metric.work / result.bestMs * 1000}};
    for (const StageLaunch& stage : result.stages) {
        if (run.info.stages.size() > 1)
            best["stages"].push_back({{"key", stage.key}, {"gws", stage.gws}, {"lws", stage.lws}});
    }
    return best;
}

Json runJson(const Run& run)
{
    const Result& result = *run.result;
    Json baseline = launchedJson(result.baseline, run);
    baseline["time_ms"] = result.baselineMs;
    baseline["worst_ms"] = result.baselineWorstMs;
    Json ties = Json::array();
    for (const Configuration& tie : result.ties)
        ties.push_back(launchedJson(tie, run));
    Json excluded = Json::array();
    for (const Exclusion& exclusion : run.info.exclusions)
        excluded.push_back({{"reason", exclusion.reason}, {"count", exclusion.count}});
    Json trials = Json::array();
    for (const Trial& trial : run.trials()) {
        Json& entry = trials.emplace_back(launchedJson(trial.configuration, run));
        entry["times_ms"] = trial.timesMs();
        entry["status"] = toString(trial.status);
        entry["verified"] = trial.verified;
        if (!trial.detail.empty())
            entry["detail"] = trial.detail;
    }
    const Overheads& spent = run.overheads();
    Json json{{"key", run.info.key},
              {"kernel", run.info.kernel},
              {"device", run.info.device.name},
              {"sizes", toJson(run.info.sizes)},
              {"mode", toString(run.info.mode)},
              {"verdict", toString(result.verdict)},
              {"best", bestJson(run)},
              {"baseline", baseline},
              {"speedup", result.speedup},
              {"speedup_ci", result.speedupInterval},
              {"launches", run.launches()},
              {"candidates", run.info.space->size()},
              {"seconds", result.seconds},
              {"stopped", result.stopped},
              {"warnings", result.warnings}};
    json["overheads_ms"] = {{"build", spent.buildMs},
                            {"first_launch", spent.firstLaunchMs},
                            {"transfer", spent.transferMs},
                            {"check", spent.checkMs}};
    if (result.reason) {
        json["reason"] = toString(*result.reason);
        json["advice"] = result.advice;
    }
    if (result.reference)
        json["reference"] = toString(*result.reference);
    json["fixed_size"] = result.fixedSize;
    json["checks_not_made"] = result.checksNotMade;
    if (!result.failure.empty())
        json["failure"] = result.failure;
    if (result.rewrite)
        json["rewrites"] = triedRewritesJson(result);
    json["explanations"] = explanationsJson(result);
    json["ties"] = std::move(ties);
    json["excluded"] = std::move(excluded);
    json["trials"] = std::move(trials);
    return json;
}

} // namespace

Json tuneJson(const std::vector<Run>& runs)
{
    Json json{{"results", Json::array()}};
    for (const Run& run : runs)
        json["results"].push_back(runJson(run));
    return json;
}

} // namespace ndtune
