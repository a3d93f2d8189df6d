#include "engine/opencl/checkedlauncher.h"

#include "engine/base/stopwatch.h"
#include "engine/opencl/deviceharness.h"
#include "engine/opencl/surveyor.h"

#include <algorithm>
#include <tuple>

namespace ndtune {

namespace {

/// Bounds the set of launched configurations. A forgotten one only counts as a first launch again.
constexpr std::size_t maxRemembered = 1000;

} // namespace

CheckedLauncher::CheckedLauncher(const Context& context, ProgramCache& programs, Comparer& comparer, Monitor& monitor,
                                 const Problem& problem)
    : m_context(context), m_comparer(comparer), m_monitor(monitor), m_problem(problem), m_verifier(context, comparer),
      m_runner(context, programs, monitor, problem)
{
}

void CheckedLauncher::select(const Scope& scope, PaddingMasks masks)
{
    m_runner.select(scope);
    m_verifier.reset(std::move(masks));
    m_survey.reset();
    m_launched.clear();
}

Outcome CheckedLauncher::ensureReference(const Configuration& configuration)
{
    if (m_verifier.hasReference())
        return {};
    m_monitor.makingReference(true);
    const Stopwatch watch;
    Outcome outcome = launch(configuration, true);
    outcome.checkMs = watch.milliseconds();
    m_monitor.makingReference(false);
    return outcome;
}

Outcome CheckedLauncher::launch(const Configuration& configuration, bool check)
{
    Outcome outcome;
    try {
        translating([&] { measure(configuration, check, outcome); });
    } catch (const BuildFailure& failure) {
        outcome.status = Status::BuildError;
        outcome.detail = failure.what();
    } catch (const Error& error) {
        outcome.status = Status::LaunchError;
        outcome.detail = error.what();
    }
    m_monitor.enter(Monitor::Activity::Other, m_runner.scope().first);
    if (Pipeline* pipeline = m_runner.pipeline())
        std::tie(outcome.buildMs, outcome.transferMs) = pipeline->takeSetUpMs();
    outcome.buildMs += std::exchange(m_buildMs, 0);
    return outcome;
}

void CheckedLauncher::measure(const Configuration& configuration, bool check, Outcome& outcome)
{
    const Scope& scope = m_runner.scope();
    const Choice choice = m_runner.bind(configuration);
    m_runner.restoreInputs();
    if (scope.coldCaches)
        m_runner.evictCaches();

    const Stopwatch launching;
    double busyMs = 0;
    std::uint64_t workItems = 0;
    for (const Stage::Timing& timing : m_runner.run(choice, check)) {
        if (!timing.whyUntimed.empty())
            throw Error(timing.whyUntimed);
        outcome.ms += timing.firstMs;
        busyMs += timing.report.ms;
        workItems = std::max(workItems, timing.workItems);
        if (scope.end - scope.first > 1)
            outcome.stageMs.push_back(timing.firstMs);
    }
    if (m_launched.size() > maxRemembered)
        m_launched.clear();
    if (m_launched.insert(configuration).second)
        outcome.firstLaunchMs = std::max(0.0, launching.milliseconds() - busyMs);
    if (check)
        judge(workItems, outcome);
}

void CheckedLauncher::judge(std::uint64_t workItems, Outcome& outcome)
{
    const Stopwatch checking;
    const Scope& scope = m_runner.scope();
    Pipeline& pipeline = *m_runner.pipeline();
    const CheckPlan plan = planCheck(m_problem, pipeline, scope);
    std::optional<LaunchSurvey> survey;
    if (!m_verifier.hasReference()) {
        survey = Surveyor(m_context, m_comparer, pipeline, scope).survey(plan);
        survey->workItems = workItems;
    }
    m_runner.runAtOwnSizes(scope.end, plan.end);
    m_verifier.judge(pipeline, plan, outcome);
    if (survey && m_verifier.hasReference())
        m_survey = std::move(survey);
    outcome.checkMs += checking.milliseconds();
}

std::vector<std::uint64_t> CheckedLauncher::probe(Probe probe, const Configuration& configuration,
                                                  const std::vector<std::uint64_t>& memory)
{
    const Choice choice = m_runner.bind(configuration);
    return Surveyor(m_context, m_comparer, *m_runner.pipeline(), m_runner.scope())
        .probe(probe, memory, [&] { m_runner.restoreInputs(); }, [&] { m_runner.run(choice, true); });
}

std::vector<BufferStates> CheckedLauncher::inspect(const Configuration& configuration, const Configuration& reference)
{
    ensureReference(reference);
    const Outcome outcome = launch(configuration, true);
    if (!outcome.checked)
        throw Error(outcome.detail);
    Pipeline& pipeline = *m_runner.pipeline();
    std::vector<BufferStates> states;
    for (const std::size_t index : planCheck(m_problem, pipeline, m_runner.scope()).used) {
        Memory& memory = *pipeline.memory(index);
        BufferData actual = memory.describe(memory.hasChanged() ? memory.read() : "");
        memory.restore();
        states.push_back({memory.describe(memory.read()),
                          memory.describe(m_verifier.expectedBytes(index, memory.plan().type.scalar)),
                          std::move(actual)});
    }
    return states;
}

} // namespace ndtune
