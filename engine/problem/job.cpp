#include "engine/problem/job.h"

#include "engine/base/format.h"
#include "engine/problem/plan.h"
#include "engine/space/axis.h"

namespace ndtune {

Choice ownChoice(const Problem& problem, const DeviceInfo& device, const Values& parameters)
{
    const Variables variables = problem.variables(device, parameters);
    Choice choice{problem.parameterValues(variables), {}, std::vector<int>(problem.stages.size())};
    for (const StageSpec& stage : problem.stages)
        choice.lws.push_back(stage.when.holds(variables) ? ownLocalSize(stage, variables, device) : driverChoice);
    return choice;
}

std::vector<std::size_t> freeStages(const Problem& problem, const Scope& scope)
{
    std::vector<std::size_t> stages;
    for (std::size_t stage = scope.first; stage < scope.end; ++stage) {
        if (problem.stages[stage].isFree())
            stages.push_back(stage);
    }
    return stages;
}

void applySizes(const Problem& problem, const Scope& scope, const Configuration& configuration, Choice& choice)
{
    const auto stages = freeStages(problem, scope);
    for (const std::size_t stage : stages) {
        if (stage == stages.front()) {
            choice.lws[stage] = configuration.lws;
            choice.wbsm[stage] = configuration.wbsm;
            continue;
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto found = configuration.parameters.find(localAxisName(axis, problem.stages[stage].name));
            if (found != configuration.parameters.end())
                choice.lws[stage][axis] =
                    static_cast<std::uint64_t>(std::max(toNumber(found->second).value_or(0), 0.0));
        }
    }
}

LaunchRules stageRules(const StageSpec& stage, const Variables& variables, const DeviceInfo& device,
                       const StageFacts& facts)
{
    LaunchRules rules = launchRules(device, facts.kernel, globalSize(stage, variables));
    rules.mayExceedKernelLimit = true;
    rules.nonUniformGroups = facts.nonUniformGroups;
    rules.padding = stage.pad;
    // A size that the problem fixes may pad a dimension that it has written as 1.
    if (stage.pad && !stage.local.empty())
        rules.gws = paddedSize(rules.gws, ownLocalSize(stage, variables, device));
    return rules;
}

std::optional<std::string> whyStageCannotRun(const StageSpec& stage, const Variables& variables,
                                             const DeviceInfo& device, const StageFacts& facts, const Size3& lws)
{
    if (lws == driverChoice && (stage.argumentSlots(ArgumentSpec::Kind::Numbers) & slots::localSize) != 0)
        return "the arguments need to know the local size";
    if (auto reason = whyIllegal(stageRules(stage, variables, device, facts), lws))
        return reason;
    const bool open = lws == driverChoice && (stage.argumentSlots(ArgumentSpec::Kind::Local) & slots::localSize) != 0;
    if (device.localMemoryBytes != 0 &&
        facts.kernel.localMemoryBytes + (open ? 0 : localBytes(stage, variables)) > device.localMemoryBytes)
        return "it needs more local memory than the device's " + formatBytes(device.localMemoryBytes);
    return std::nullopt;
}

} // namespace ndtune
