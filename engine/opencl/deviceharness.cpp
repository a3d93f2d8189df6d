#include "engine/opencl/deviceharness.h"

#include "engine/base/stopwatch.h"
#include "engine/opencl/pass.h"
#include "engine/opencl/surveyor.h"
#include "engine/opencl/verifier.h"

#include <algorithm>
#include <set>

namespace ndtune {

namespace {

/// Bounds the set of launched configurations. A forgotten one only counts as a first launch again.
constexpr std::size_t maxRemembered = 1000;

} // namespace

class DeviceHarness::Implementation {
public:
    Implementation(std::size_t deviceIndex, Monitor& monitor) : m_monitor(monitor), m_context(deviceIndex) {}

    void open(Problem problem, bool likeAcl)
    {
        m_pipeline.reset();
        m_problem = std::move(problem);
        for (StageSpec& stage : m_problem.stages) {
            if (likeAcl && m_context.info.nonUniformGroups && !stage.nonUniform &&
                stage.program.kind == ProgramSpec::Kind::Source &&
                std::ranges::none_of(stage.options, [](const TextTemplate& options) {
                    return options.text().find("-cl-std=") != std::string::npos ||
                           options.text().find("-cl-uniform-work-group-size") != std::string::npos;
                }))
                stage.nonUniform = true;
        }
        select({0, m_problem.stages.size()}, {});
    }

    void select(const Scope& scope, PaddingMasks masks)
    {
        if (scope.first >= scope.end || scope.end > m_problem.stages.size())
            throw Error("the problem has no such stages");
        m_scope = scope;
        m_prepared = false;
        m_verifier.reset(std::move(masks));
        m_survey.reset();
        m_launched.clear();
    }

    std::vector<StageFacts> describe(const Values& parameters, bool withResources)
    {
        Pipeline& pipeline = bound(parameters, true);
        std::vector<StageFacts> facts;
        for (std::size_t index = 0; index < m_problem.stages.size(); ++index) {
            const Stage* stage = pipeline.stage(index);
            facts.push_back(stage == nullptr ? StageFacts()
                            : withResources  ? stage->factsWithResources()
                                             : stage->facts());
        }
        const Stopwatch watch;
        for (const std::size_t index : planCheck(m_problem, pipeline, {0, facts.size()}).outputs)
            m_comparer.warmUp(pipeline.memory(index)->plan().type.scalar);
        m_prebuildMs += watch.milliseconds();
        return facts;
    }

    void prebuild(const std::map<Values, int>& parameters, unsigned threads)
    {
        const Stopwatch watch;
        std::vector<Build> builds;
        std::vector<std::pair<int, std::size_t>> causes; // the launch and the stage of each
        for (const auto& [values, launch] : parameters) {
            const Variables variables = m_problem.variables(m_context.info, values);
            for (std::size_t index = 0; index < m_problem.stages.size(); ++index) {
                try {
                    if (!m_problem.stages[index].when.holds(variables))
                        continue;
                    builds.push_back(buildOf(m_problem, m_problem.stages[index], variables, m_context.info));
                    causes.emplace_back(launch, index);
                } catch (const InputError&) {
                    break; // The launch will meet it again, and report it.
                }
            }
        }
        m_programs.buildTogether(builds, threads, [&](const std::set<std::size_t>& unfinished) {
            const bool isAlone = unfinished.size() == 1 || (threads == 1 && !unfinished.empty());
            const auto [launch, stage] = isAlone ? causes[*unfinished.begin()] : std::pair(-1, m_scope.first);
            m_monitor.blame(launch);
            m_monitor.enter(isAlone ? Monitor::Activity::Build : Monitor::Activity::ParallelBuilds, stage);
        });
        m_monitor.enter(Monitor::Activity::Other, m_scope.first);
        m_prebuildMs += watch.milliseconds();
    }

    Outcome ensureReference(const Configuration& configuration)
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

    Outcome launch(const Configuration& configuration, bool check)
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
        m_monitor.enter(Monitor::Activity::Other, m_scope.first);
        if (m_pipeline)
            std::tie(outcome.buildMs, outcome.transferMs) = m_pipeline->takeSetUpMs();
        outcome.buildMs += std::exchange(m_prebuildMs, 0);
        return outcome;
    }

    std::optional<LaunchSurvey> takeSurvey() { return std::exchange(m_survey, {}); }

    std::vector<std::uint64_t> probe(Probe probe, const Configuration& configuration,
                                     const std::vector<std::uint64_t>& memory)
    {
        const Choice choice = bind(configuration);
        return Surveyor(m_context, m_comparer, *m_pipeline, m_scope)
            .probe(probe, memory, [&] { restoreInputs(); }, [&] { runScope(choice, true); });
    }

    bool hasLaunched(const Configuration& configuration) const { return m_launched.contains(configuration); }

    bool isHealthy() const
    {
        try {
            cl_uint word = 0;
            const cl::Buffer probe(m_context.context, CL_MEM_READ_WRITE, sizeof(word));
            m_context.queue.enqueueWriteBuffer(probe, CL_TRUE, 0, sizeof(word), &word);
            m_context.queue.finish();
            return true;
        } catch (const cl::Error&) {
            return false;
        }
    }

    std::vector<BufferStates> inspect(const Configuration& configuration, const Configuration& reference)
    {
        ensureReference(reference);
        const Outcome outcome = launch(configuration, true);
        if (!outcome.checked)
            throw Error(outcome.detail);
        const CheckPlan plan = planCheck(m_problem, *m_pipeline, m_scope);
        std::vector<BufferStates> states;
        for (const std::size_t index : plan.used) {
            Memory& memory = *m_pipeline->memory(index);
            const bool written = memory.hasChanged();
            BufferData actual = memory.describe(written ? memory.read() : "");
            memory.restore();
            states.push_back({memory.describe(memory.read()),
                              memory.describe(m_verifier.expectedBytes(index, memory.plan().type.scalar)),
                              std::move(actual)});
        }
        return states;
    }

    PassReport pass(const Choice& choice, const std::vector<std::string>& buffers, unsigned repeats)
    {
        if (choice.lws.size() != m_problem.stages.size() || choice.wbsm.size() != choice.lws.size())
            throw Error("the sizes do not match the problem's stages");
        return runPass(m_problem, bound(choice.parameters, false), choice, buffers, repeats);
    }

private:
    Pipeline& bound(const Values& parameters, bool guarded)
    {
        if (!m_pipeline || m_guarded != guarded) {
            m_pipeline.reset();
            m_pipeline.emplace(m_context, m_programs, m_monitor, m_problem, guarded);
            m_guarded = guarded;
        }
        if (m_pipeline->setParameters(parameters))
            m_prepared = false;
        return *m_pipeline;
    }

    void runOwn(std::size_t first, std::size_t end)
    {
        for (std::size_t index = first; index < end; ++index) {
            if (Stage* stage = m_pipeline->stage(index))
                stage->run(m_pipeline->ownSizes().lws[index], 0, true);
        }
    }

    /// Leaves the memory as the stages before the scope do.
    void restoreInputs()
    {
        if (!m_prepared) {
            m_pipeline->forEachMemory(&Memory::reset);
            runOwn(0, m_scope.first);
            m_pipeline->forEachMemory(&Memory::keep);
            m_prepared = true;
        }
        m_pipeline->forEachMemory(&Memory::restore);
    }

    void evictCaches()
    {
        // Drivers may report only the first level of cache.
        const DeviceInfo& device = m_context.info;
        const std::size_t bytes =
            std::min(std::max<std::uint64_t>(2 * device.cacheBytes, 128 << 20), device.maxAllocationBytes / 2) / 8 * 8;
        if (m_evictionBuffer() == nullptr)
            m_evictionBuffer = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, bytes);
        m_context.queue.enqueueCopyBuffer(m_evictionBuffer, m_evictionBuffer, 0, bytes / 2, bytes / 2);
    }

    /// Builds the scope's stages for a configuration, and gives every stage its size.
    Choice bind(const Configuration& configuration)
    {
        Pipeline& pipeline = bound(configuration.parameters, true);
        for (std::size_t index = m_scope.first; index < m_scope.end; ++index)
            pipeline.stage(index);
        Choice choice{{}, pipeline.ownSizes().lws, pipeline.ownSizes().wbsm};
        applySizes(m_problem, m_scope, configuration, choice);
        return choice;
    }

    /// Without `whole`, the last stage makes only its timed launch.
    std::vector<Stage::Timing> runScope(const Choice& choice, bool whole)
    {
        std::vector<Stage::Timing> timings;
        for (std::size_t index = m_scope.first; index < m_scope.end; ++index) {
            Stage* stage = m_pipeline->stage(index);
            timings.push_back(stage != nullptr
                                  ? stage->run(choice.lws[index], choice.wbsm[index], whole || index + 1 < m_scope.end)
                                  : Stage::Timing());
        }
        return timings;
    }

    void measure(const Configuration& configuration, bool check, Outcome& outcome)
    {
        const Choice choice = bind(configuration);
        restoreInputs();
        if (m_scope.coldCaches)
            evictCaches();

        const Stopwatch launching;
        double busyMs = 0;
        std::uint64_t workItems = 0;
        for (const Stage::Timing& timing : runScope(choice, check)) {
            if (!timing.whyUntimed.empty())
                throw Error(timing.whyUntimed);
            outcome.ms += timing.firstMs;
            busyMs += timing.report.ms;
            workItems = std::max(workItems, timing.workItems);
            if (m_scope.end - m_scope.first > 1)
                outcome.stageMs.push_back(timing.firstMs);
        }
        if (m_launched.size() > maxRemembered)
            m_launched.clear();
        if (m_launched.insert(configuration).second)
            outcome.firstLaunchMs = std::max(0.0, launching.milliseconds() - busyMs);
        if (!check)
            return;

        const Stopwatch checking;
        const CheckPlan plan = planCheck(m_problem, *m_pipeline, m_scope);
        std::optional<LaunchSurvey> survey;
        if (!m_verifier.hasReference()) {
            survey = Surveyor(m_context, m_comparer, *m_pipeline, m_scope).survey(plan);
            survey->workItems = workItems;
        }
        runOwn(m_scope.end, plan.end);
        m_verifier.judge(*m_pipeline, plan, outcome);
        if (survey && m_verifier.hasReference())
            m_survey = std::move(survey);
        outcome.checkMs += checking.milliseconds();
    }

    Monitor& m_monitor;
    Context m_context;
    ProgramCache m_programs{m_context};
    Comparer m_comparer{m_context, m_programs};
    Verifier m_verifier{m_context, m_comparer};
    std::optional<LaunchSurvey> m_survey;
    cl::Buffer m_evictionBuffer;
    Problem m_problem;
    std::optional<Pipeline> m_pipeline;
    bool m_guarded = false;
    Scope m_scope;
    bool m_prepared = false;
    std::set<Configuration> m_launched;
    double m_prebuildMs = 0;
};

DeviceHarness::DeviceHarness(std::size_t deviceIndex, Monitor& monitor)
    : m_implementation(translating([&] { return std::make_unique<Implementation>(deviceIndex, monitor); }))
{
}

DeviceHarness::~DeviceHarness() = default;

void DeviceHarness::open(Problem problem, bool likeAcl)
{
    m_implementation->open(std::move(problem), likeAcl);
}

void DeviceHarness::select(const Scope& scope, PaddingMasks masks)
{
    m_implementation->select(scope, std::move(masks));
}

std::vector<StageFacts> DeviceHarness::describe(const Values& parameters, bool withResources)
{
    return translating([&] { return m_implementation->describe(parameters, withResources); });
}

void DeviceHarness::prebuild(const std::map<Values, int>& parameters, unsigned threads)
{
    m_implementation->prebuild(parameters, threads);
}

Outcome DeviceHarness::ensureReference(const Configuration& configuration)
{
    return m_implementation->ensureReference(configuration);
}

Outcome DeviceHarness::launch(const Configuration& configuration, bool check)
{
    return m_implementation->launch(configuration, check);
}

std::optional<LaunchSurvey> DeviceHarness::takeSurvey()
{
    return m_implementation->takeSurvey();
}

std::vector<std::uint64_t> DeviceHarness::probe(Probe probe, const Configuration& configuration,
                                                const std::vector<std::uint64_t>& memory)
{
    return translating([&] { return m_implementation->probe(probe, configuration, memory); });
}

bool DeviceHarness::hasLaunched(const Configuration& configuration) const
{
    return m_implementation->hasLaunched(configuration);
}

bool DeviceHarness::isHealthy() const
{
    return m_implementation->isHealthy();
}

std::vector<BufferStates> DeviceHarness::inspect(const Configuration& configuration, const Configuration& reference)
{
    return translating([&] { return m_implementation->inspect(configuration, reference); });
}

PassReport DeviceHarness::pass(const Choice& choice, const std::vector<std::string>& buffers, unsigned repeats)
{
    return translating([&] { return m_implementation->pass(choice, buffers, repeats); });
}

} // namespace ndtune
