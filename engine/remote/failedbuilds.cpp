#include "engine/remote/failedbuilds.h"

#include "engine/problem/plan.h"

namespace ndtune {

namespace {

/// Empty where the stage is not built with these variables.
std::string buildIdentity(const Problem& problem, const StageSpec& stage, const Variables& variables)
{
    try {
        return stage.when.holds(variables) ? stage.program.content.hash + buildOptions(problem, stage, variables) : "";
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

void FailedBuilds::add(const Problem& problem, std::size_t stage, const Variables& variables, Outcome outcome)
{
    if (stage >= problem.stages.size())
        return;
    if (std::string identity = buildIdentity(problem, problem.stages[stage], variables); !identity.empty())
        m_outcomes[std::move(identity)] = std::move(outcome);
}

std::optional<Outcome> FailedBuilds::find(const Problem& problem, const Variables& variables) const
{
    for (const StageSpec& stage : problem.stages) {
        if (const auto found = m_outcomes.find(buildIdentity(problem, stage, variables)); found != m_outcomes.end())
            return found->second;
    }
    return std::nullopt;
}

} // namespace ndtune
