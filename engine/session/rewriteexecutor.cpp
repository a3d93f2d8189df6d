#include "engine/session/rewriteexecutor.h"

#include "engine/session/unitanalysis.h"
#include "engine/space/axis.h"

#include <algorithm>

namespace ndtune {

RewriteExecutor::RewriteExecutor(RunnerClient& runner, RewritableStage stage, Configuration reference, bool exact,
                                 double timeoutSeconds)
    : m_runner(runner), m_stage(std::move(stage)), m_original(runner.opened()), m_reference(std::move(reference)),
      m_exact(exact), m_timeoutSeconds(timeoutSeconds)
{
}

RewriteExecutor::~RewriteExecutor()
{
    m_runner.open(m_original);
}

std::size_t RewriteExecutor::numberOf(const std::string& recipe)
{
    if (recipe.empty())
        return 0;
    const auto found = std::ranges::find(m_kernels, recipe, &RewrittenKernel::recipe);
    if (found != m_kernels.end())
        return static_cast<std::size_t>(found - m_kernels.begin()) + 1;
    m_kernels.push_back(m_stage.rewrite(parseRecipe(recipe)));
    return m_kernels.size();
}

const RewrittenKernel& RewriteExecutor::kernelFor(const std::string& recipe)
{
    return *m_kernels.at(numberOf(recipe) - 1);
}

void RewriteExecutor::open()
{
    if (m_problem && m_openCount == m_kernels.size())
        return;
    Scope scope = m_stage.unit().scope;
    OpenProblem opened = m_original;
    opened.problem = m_problem = withAlternatives(*m_stage.unit().problem, scope.first, m_kernels, m_exact);
    m_runner.open(std::move(opened));
    m_openCount = m_kernels.size();
    scope.end += m_openCount;
    m_selection = m_runner.select(scope, forRunner(m_reference), m_timeoutSeconds);
    m_selection.padding = UnitAnalysis(m_stage.unit(), {}).paddingMasks(m_reference.parameters);
    // No rewritten kernel may ever give the reference output.
    m_selection.referenceProven = true;
}

Configuration RewriteExecutor::forRunner(const Configuration& configuration)
{
    const std::size_t number = numberOf(recipeOf(configuration));
    Configuration translated = withRecipe(configuration, "");
    translated.parameters[alternativeParameterName] = static_cast<std::int64_t>(number);
    const std::string& stage = m_problem->stages.at(m_stage.unit().scope.first + number).name;
    for (std::size_t axis = 0; number > 0 && axis < 3; ++axis)
        translated.parameters[localAxisName(axis, stage)] = static_cast<std::int64_t>(configuration.lws[axis]);
    return translated;
}

void RewriteExecutor::launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop)
{
    for (const Launch& each : batch)
        numberOf(recipeOf(each.configuration));
    open();
    std::vector<Launch> translated;
    for (const Launch& each : batch)
        translated.push_back({forRunner(each.configuration), each.check});
    const auto asOneStage = [&](Outcome outcome) {
        outcome.stageMs.clear();
        receive(outcome);
    };
    m_runner.launch(m_selection, translated, asOneStage, stop);
}

std::vector<BufferStates> RewriteExecutor::inspect(const Configuration& configuration, const std::stop_token& stop)
{
    numberOf(recipeOf(configuration));
    open();
    return m_runner.inspect({m_selection, forRunner(configuration)}, stop);
}

KernelInfo RewriteExecutor::kernelInfo(const Configuration& configuration, const std::stop_token& stop)
{
    const std::size_t number = numberOf(recipeOf(configuration));
    open();
    return m_runner.describe(forRunner(configuration).parameters, stop).at(m_stage.unit().scope.first + number).kernel;
}

std::unique_ptr<RewriteExecutor> rewriteExecutorFor(const std::vector<Configuration>& configurations,
                                                    RunnerClient& runner, const TuningUnit& unit,
                                                    const Configuration& origin, double timeoutSeconds,
                                                    const std::stop_token& stop)
{
    const auto rewritten =
        std::ranges::find_if(configurations, [](const Configuration& each) { return !recipeOf(each).empty(); });
    if (rewritten == configurations.end())
        return nullptr;
    const Configuration reference{origin.lws, origin.wbsm, withRecipe(*rewritten, "").parameters};
    return std::make_unique<RewriteExecutor>(runner, RewritableStage(unit, reference.parameters, {}, stop), reference,
                                             false, timeoutSeconds);
}

} // namespace ndtune
