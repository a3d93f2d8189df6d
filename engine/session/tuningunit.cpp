#include "engine/session/tuningunit.h"

#include "engine/base/text.h"
#include "engine/problem/plan.h"
#include "engine/session/loading.h"
#include "engine/table/key.h"

namespace ndtune {

Slots TuningUnit::ownParameters() const
{
    Slots own = slots::none;
    for (std::size_t index = 0; index < problem->parameters.size(); ++index) {
        const std::size_t owner = problem->ownerOf(index);
        if (owner >= scope.first && owner < scope.end && problem->parameters[index].values.size() > 1)
            own |= slots::only(slots::firstParameter + index);
    }
    return own;
}

std::string TuningUnit::key() const
{
    return isJoint() ? tableKey(problem->configId, device, aclRelease) : keyOf(scope.first);
}

std::string TuningUnit::keyOf(std::size_t stage) const
{
    return tableKey(problem->stages[stage].configId, device, aclRelease);
}

Configuration TuningUnit::configurationOf(const Choice& choice) const
{
    Configuration configuration{.parameters = choice.parameters};
    const auto stages = freeStages(*problem, scope);
    for (const std::size_t stage : stages) {
        if (stage == stages.front()) {
            configuration.lws = choice.lws[stage];
            configuration.wbsm = choice.wbsm[stage];
            continue;
        }
        for (std::size_t axis = 0; axis < 3; ++axis)
            configuration.parameters[localAxisName(axis, problem->stages[stage].name)] =
                static_cast<std::int64_t>(choice.lws[stage][axis]);
    }
    return configuration;
}

Values TuningUnit::parametersOf(const Configuration& configuration) const
{
    return problem->parameterValues(problem->variables(device, configuration.parameters));
}

std::vector<UnitLaunch> TuningUnit::stageLaunches(const Configuration& configuration) const
{
    Choice choice = ownChoice(*problem, device, configuration.parameters);
    applySizes(*problem, scope, configuration, choice);
    const Variables variables = problem->variables(device, choice.parameters);
    std::vector<UnitLaunch> launches;
    for (std::size_t index = scope.first; index < scope.end; ++index) {
        const StageSpec& stage = problem->stages[index];
        if (!stage.when.holds(variables))
            continue;
        const Size3 gws = globalSize(stage, variables);
        const Size3 launched = stage.pad ? paddedSize(gws, choice.lws[index]) : gws;
        launches.push_back({index, choice.parameters, choice.lws[index], launched, launched != gws});
    }
    return launches;
}

std::vector<StageLaunch> TuningUnit::launchesOf(const Configuration& configuration) const
{
    std::vector<StageLaunch> launches;
    for (const UnitLaunch& launch : stageLaunches(configuration)) {
        const StageSpec& stage = problem->stages[launch.stage];
        launches.push_back({keyOf(launch.stage), launch.gws, launch.lws, stage.sourceHash, stage.argumentsHash});
    }
    return launches;
}

std::map<Configuration, Size3> TuningUnit::tiedSizes(const Run& run) const
{
    std::map<Configuration, Size3> sizes;
    if (!freeStages(*problem, scope).empty())
        return sizes;
    const auto add = [&](const Configuration& configuration) {
        try {
            if (const auto launches = launchesOf(configuration); !launches.empty())
                sizes[configuration] = launches.front().lws;
        } catch (const InputError&) {
            // Its trial has failed, and says why.
        }
    };
    add(run.info.baseline);
    for (const Trial& trial : run.trials())
        add(trial.configuration);
    return sizes;
}

TuningUnit tuningUnitOf(const RunInfo& info)
{
    TuningUnit unit{loadTarget(info.target), info.device, {}, {}};
    const auto first = info.stages.empty() ? std::nullopt : unit.problem->findStage(info.stages.front());
    const auto last = info.stages.empty() ? std::nullopt : unit.problem->findStage(info.stages.back());
    if (!first || !last || *last < *first)
        throw InputError(unit.problem->path, 0, "no longer has the stages " + join(info.stages, ", "));
    unit.scope = {*first, *last + 1, info.coldCaches};
    return unit;
}

} // namespace ndtune
