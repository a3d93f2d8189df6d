#include "engine/session/rows.h"

#include "engine/base/error.h"
#include "engine/session/loading.h"
#include "engine/session/rewriterows.h"
#include "engine/session/tuningunit.h"
#include "engine/table/keyparts.h"

#include <utility>

namespace ndtune {

namespace {

std::vector<Row> rowsFor(const Run& run, const Configuration& configuration, std::vector<StageLaunch> launches)
{
    const RunInfo& info = run.info;
    if (launches.empty())
        launches.push_back({info.key, info.rules.gws, configuration.lws, info.sourceHash, info.argumentsHash});
    const auto place = run.find(configuration);
    const Trial* trial = place ? &run.trials()[*place] : nullptr;
    const bool isBest = run.result && run.result->best == configuration;

    Row shared{.parameters = configuration.parameters,
               .device = info.device.name,
               .driver = info.device.driver,
               .timeMs = isBest             ? run.result->bestMs
                         : trial != nullptr ? trial->medianMs()
                                            : 0,
               .baselineMs = run.result ? run.result->baselineMs : 0,
               .verified = trial != nullptr && trial->verified};
    // Further stages' sizes have rows of their own.
    std::erase_if(shared.parameters,
                  [](const auto& entry) { return axisKind(entry.first) == AxisKind::StageLocalSize; });
    std::vector<Row> rows;
    int wbsm = configuration.wbsm;
    for (const StageLaunch& launch : launches) {
        Row& row = rows.emplace_back(shared);
        row.key = launch.key;
        row.lws = launch.lws;
        row.gws = launch.gws;
        row.sourceHash = launch.sourceHash;
        row.argumentsHash = launch.argumentsHash;
        row.wbsm = launch.lws == configuration.lws ? std::exchange(wbsm, 0) : 0;
        row.aboveKernelLimit = isAboveKernelLimit(info, launch.lws);
        addRewrite(run, configuration, row);
    }
    return rows;
}

} // namespace

bool isAboveKernelLimit(const RunInfo& info, const Size3& lws)
{
    return info.kernelInfo.maxGroupSize != 0 && volume(lws) > info.kernelInfo.maxGroupSize;
}

std::vector<Row> rowsOf(const Run& run)
{
    if (!run.result || !run.result->isConclusive())
        return {};
    return rowsFor(run, run.result->best, run.result->stages);
}

std::vector<Row> rowsOf(const Run& run, const Configuration& configuration)
{
    if (run.result && run.result->best == configuration && !run.result->stages.empty())
        return rowsFor(run, configuration, run.result->stages);
    const RunInfo& info = run.info;
    const bool plain = info.stages.size() <= 1 && configuration.parameters.empty() && !info.rules.padding &&
                       configuration.lws != driverChoice;
    if (plain || info.target.target.empty() || targetKind(info.target) != TargetKind::Problem)
        return rowsFor(run, configuration, {});

    auto launches = tuningUnitOf(info).launchesOf(configuration);
    // The run's key has the target of whichever ACL release was asked for then.
    for (StageLaunch& launch : launches)
        launch.key = std::string(splitEnding(launch.key).configId) + "_" + splitEnding(info.key).device();
    return rowsFor(run, configuration, std::move(launches));
}

} // namespace ndtune
