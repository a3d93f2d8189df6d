#include "engine/session/runexplainer.h"

#include "engine/problem/plan.h"
#include "engine/session/rewriterows.h"
#include "engine/session/rewritestage.h"

namespace ndtune {

namespace {

Values problemParameters(const TuningUnit& unit, const Configuration& configuration)
{
    return unit.problem->parameterValues(unit.problem->variables(unit.device, configuration.parameters));
}

} // namespace

RunExplainer::RunExplainer(const RunInfo& info, std::optional<std::uint32_t> lanes)
    : m_unit(tuningUnitOf(info)), m_builtParameters(problemParameters(m_unit, info.origin)),
      m_kernel(lanes ? KernelInfo() : info.kernelInfo),
      m_model(lanes ? genericGpu(*lanes) : deviceModel(info.device, info.kernelInfo, cachedPeaks(info.device)))
{
    const auto free = freeStages(*m_unit.problem, m_unit.scope);
    m_stage = free.empty() ? m_unit.scope.first : free.front();
    if (m_unit.problem->stages[m_unit.scope.first].sourceHash != info.sourceHash)
        throw InputError(m_unit.problem->path, 0, "the kernel has changed since this run; tune it again");
}

StageExplainer& RunExplainer::explainerOf(const Configuration& configuration, const std::stop_token& stop)
{
    constexpr std::size_t keptExplainers = 64;
    const Values parameters = problemParameters(m_unit, configuration);
    const Values build = withRecipe({.parameters = parameters}, recipeOf(configuration)).parameters;
    if (!m_explainers.contains(build) && m_explainers.size() == keptExplainers)
        m_explainers.clear();
    std::unique_ptr<StageExplainer>& explainer = m_explainers[build];
    if (!explainer)
        explainer = std::make_unique<StageExplainer>(
            ExplainedStage{problemFor(m_unit, configuration, stop), m_stage, parameters, m_unit.device,
                           build == m_builtParameters ? m_kernel : KernelInfo(), m_model},
            stop);
    return *explainer;
}

Size3 RunExplainer::sizeOf(const Configuration& configuration) const
{
    Choice choice = ownChoice(*m_unit.problem, m_unit.device, configuration.parameters);
    applySizes(*m_unit.problem, m_unit.scope, configuration, choice);
    return choice.lws[m_stage];
}

Explanation RunExplainer::explain(const Configuration& configuration, double measuredMs, const std::stop_token& stop)
{
    const bool isOwnTime = !m_unit.isJoint() && m_model.kind != DeviceModel::Kind::GenericGpu;
    return explainerOf(configuration, stop).explain(sizeOf(configuration), isOwnTime ? measuredMs : 0, stop);
}

Explanation RunExplainer::estimate(const Configuration& configuration, double measuredMs, const std::stop_token& stop)
{
    const bool isOwnTime = !m_unit.isJoint() && m_model.kind != DeviceModel::Kind::GenericGpu;
    return explainerOf(configuration, stop).estimate(sizeOf(configuration), isOwnTime ? measuredMs : 0);
}

std::optional<bool> RunExplainer::dependsOnGroup(const Configuration& configuration, const std::stop_token& stop)
{
    return explainerOf(configuration, stop).dependsOnGroup();
}

std::vector<ExplainedSize> explainResult(const RunInfo& info, const Result& result, const std::stop_token& stop)
{
    if (!result.isConclusive() || info.stages.size() != 1)
        return {};
    try {
        RunExplainer explainer(info);
        const Explanation baseline = explainer.explain(result.baseline, result.baselineMs, stop);
        if (result.verdict != Verdict::Faster)
            return {journalled(result.baseline, baseline)};
        const Explanation best = explainer.explain(result.best, result.bestMs, stop);
        std::vector<ExplainedSize> both{journalled(result.baseline, baseline), journalled(result.best, best)};
        if (const auto difference = unexplainedDifference(baseline, best))
            both[1].findings.push_back({toString(difference->kind), "", 0, difference->text});
        return both;
    } catch (const Error&) {
        // The verdict stands without its explanation, also after a stop.
        return {};
    }
}

std::function<std::optional<double>(const Configuration&)> localSizeModel(const TuningUnit& unit, const RunInfo& info,
                                                                          const std::stop_token& stop)
{
    if (unit.device.type == "CPU" || unit.isJoint() || !unit.problem->stages[unit.scope.first].isFree() ||
        unit.ownParameters() != slots::none)
        return {};
    // Measured peaks are left out, so that a seed gives the same search whether or not they have been cached.
    const auto explainer = std::make_shared<const StageExplainer>(
        ExplainedStage{unit.problem, unit.scope.first, problemParameters(unit, info.origin), unit.device,
                       info.kernelInfo, deviceModel(unit.device, info.kernelInfo, {})},
        stop);
    if (!explainer->predictMs(driverChoice))
        return {};
    return [explainer, known = std::make_shared<std::map<Size3, std::optional<double>>>()](const Configuration& each) {
        const auto [found, isNew] = known->try_emplace(each.lws);
        if (isNew)
            found->second = explainer->predictMs(each.lws);
        return found->second;
    };
}

} // namespace ndtune
