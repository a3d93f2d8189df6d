#include "engine/cli/tunereport.h"
#include "engine/session/loading.h"
#include "engine/session/rows.h"
#include "engine/session/tuningunit.h"

#include <nlohmann/json.hpp>

namespace ndtune {

namespace {

/// Tells the sizes that a configuration really launched, where the problem ties them to parameters.
class LaunchedSizes {
public:
    explicit LaunchedSizes(const Run& run)
    {
        const RunInfo& info = run.info;
        // The search of one stage's local size says it all, and a problem with large inputs is slow to read.
        if (info.stages.size() == 1 && !info.space->axes().empty() &&
            info.space->axes().front().kind() == AxisKind::LocalSize)
            return;
        try {
            if (targetKind(targetPath(info.target.target)) == TargetKind::Problem)
                m_unit = tuningUnitOf(info);
        } catch (const InputError&) {
            m_unit.reset(); // The file changed during the search; the configurations still say what was chosen.
        }
    }

    Size3 of(const Configuration& configuration) const
    {
        if (!m_unit || !freeStages(*m_unit->problem, m_unit->scope).empty())
            return configuration.lws;
        try {
            const auto launches = m_unit->launchesOf(configuration);
            return launches.empty() ? configuration.lws : launches.front().lws;
        } catch (const InputError&) {
            return configuration.lws;
        }
    }

    /// The launch that a configuration's own local size belongs to: the first whose size is searched.
    const StageLaunch& leading(const std::vector<StageLaunch>& launches) const
    {
        const auto free = m_unit ? freeStages(*m_unit->problem, m_unit->scope) : std::vector<std::size_t>();
        for (const StageLaunch& launch : launches) {
            if (!free.empty() && launch.key.starts_with(m_unit->problem->stages[free.front()].configId + "_"))
                return launch;
        }
        return launches.front();
    }

private:
    std::optional<TuningUnit> m_unit;
};

Json configurationJson(const Configuration& configuration, const LaunchedSizes& sizes)
{
    return {{"lws", sizes.of(configuration)},
            {"wbsm", configuration.wbsm},
            {"parameters", toJson(configuration.parameters)}};
}

Json bestJson(const Run& run, const LaunchedSizes& sizes)
{
    const Result& result = *run.result;
    Json best = configurationJson(result.best, sizes);
    best["gws"] = result.stages.empty() ? run.info.rules.gws : sizes.leading(result.stages).gws;
    best["time_ms"] = result.bestMs;
    best["above_kernel_limit"] = isAboveKernelLimit(run.info, sizes.of(result.best));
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
    const LaunchedSizes sizes(run);
    Json baseline = configurationJson(result.baseline, sizes);
    baseline["time_ms"] = result.baselineMs;
    Json ties = Json::array();
    for (const Configuration& tie : result.ties)
        ties.push_back(configurationJson(tie, sizes));
    Json excluded = Json::array();
    for (const Exclusion& exclusion : run.info.exclusions)
        excluded.push_back({{"reason", exclusion.reason}, {"count", exclusion.count}});
    Json trials = Json::array();
    for (const Trial& trial : run.trials()) {
        Json& entry = trials.emplace_back(configurationJson(trial.configuration, sizes));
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
              {"best", bestJson(run, sizes)},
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
    if (!result.failure.empty())
        json["failure"] = result.failure;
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
