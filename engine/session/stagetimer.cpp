#include "engine/session/stagetimer.h"

#include "engine/problem/plan.h"
#include "engine/remote/runnerclient.h"

#include <algorithm>

namespace ndtune {

StageTimer::StageTimer(Session& session, std::shared_ptr<const Problem> problem, const ExplainOptions& options,
                       const std::stop_token& stop)
    : m_session(session), m_problem(std::move(problem)), m_options(options), m_stop(stop)
{
}

StageFacts StageTimer::factsOf(std::size_t stage, const Values& parameters, const DeviceInfo& device)
{
    constexpr std::uint64_t quickBytes = 512 << 20;
    const auto [found, isNew] = m_facts.try_emplace(parameters);
    if (isNew && !m_options.lanes) {
        const Variables variables = m_problem->variables(device, parameters);
        double bytes = 0;
        for (std::size_t index = 0; index < m_problem->memory.size(); ++index)
            bytes += m_problem->memory[index].parent
                         ? 0
                         : static_cast<double>(planMemory(*m_problem, index, variables).bytes);
        if (bytes <= quickBytes || m_options.timing == ExplainOptions::Timing::Always)
            found->second = m_session.describe(m_problem, parameters, m_stop);
    }
    if (!found->second.empty())
        return found->second[stage];
    return {.nonUniformGroups = m_problem->stages[stage].nonUniform.value_or(false)};
}

StageTimer::Pass StageTimer::run(const Choice& choice)
{
    constexpr double budgetMs = 300;
    try {
        // The first pass also compiles for the size, on some drivers.
        PassOptions options{.timeoutSeconds = m_options.timeoutSeconds};
        double ms = 0;
        for (const StageReport& stage : m_session.pass(m_problem, choice, options, m_stop).stages)
            ms += stage.ms;
        options.repeats = static_cast<unsigned>(std::clamp(budgetMs / (ms + 20), 1.0, 9.0));
        return {m_session.pass(m_problem, choice, options, m_stop).stages};
    } catch (const WorkFailed& failure) {
        return {{}, failure.what()};
    }
}

double StageTimer::time(std::size_t stage, const Choice& choice, const Explanation& untimed, std::string& whyNot)
{
    constexpr double quickMs = 500;
    if (m_options.lanes || m_options.timing == ExplainOptions::Timing::Never)
        return 0;
    const StageSpec& spec = m_problem->stages[stage];
    const auto breaksDevice = [](const Hazard& hazard) {
        return hazard.kind == HazardKind::BarrierDivergence ||
               (hazard.kind == HazardKind::OutOfBounds && hazard.access != AccessKind::Load);
    };
    if (m_options.timing != ExplainOptions::Timing::Always) {
        if (std::ranges::any_of(untimed.hazards, breaksDevice))
            whyNot = "its hazards could crash or hang the device; --timing always launches it all the same";
        else if (m_facts.at(choice.parameters).empty() || untimed.predictedMs > quickMs)
            whyNot = "that would take long; --timing always does it";
        if (!whyNot.empty())
            return 0;
    }
    const auto key = std::pair(choice.parameters, choice.lws);
    if (!m_passes.contains(key))
        m_passes[key] = run(choice);
    const Pass& pass = m_passes[key];
    whyNot = pass.stages.empty() ? pass.failure : pass.stages[stage].fallback;
    if (whyNot.empty() && pass.stages[stage].launches > 1 &&
        std::ranges::any_of(spec.global, [](const Expression& size) { return (size.slotsUsed() & slots::slice) != 0; }))
        whyNot = "its slices differ in size, and only the first is traced";
    return whyNot.empty() ? pass.stages[stage].ms / static_cast<double>(pass.stages[stage].launches) : 0;
}

} // namespace ndtune
