#include "engine/opencl/deviceharness.h"

#include "engine/base/stopwatch.h"
#include "engine/opencl/pass.h"
#include "engine/opencl/verifier.h"

#include <algorithm>
#include <set>

namespace ndtune {

namespace {

/// A configuration that was forgotten is only treated with the care of a first launch again.
constexpr std::size_t maxRemembered = 1000;

} // namespace

class DeviceHarness::Implementation {
public:
    Implementation(std::size_t deviceIndex, Monitor& monitor) : m_monitor(monitor), m_context(deviceIndex) {}

    void open(Problem problem)
    {
        m_pipeline.reset();
        m_problem = std::move(problem);
        select({0, m_problem.stages.size()});
    }

    void select(const Scope& scope)
    {
        if (scope.first >= scope.end || scope.end > m_problem.stages.size())
            throw Error("the problem has no such stages");
        m_scope = scope;
        m_prepared = false;
        m_verifier.forget();
        m_launched.clear();
    }

    std::vector<StageFacts> describe(const Values& parameters)
    {
        Pipeline& pipeline = bound(parameters, true);
        std::vector<StageFacts> facts;
        for (std::size_t index = 0; index < m_problem.stages.size(); ++index) {
            const Stage* stage = pipeline.stage(index);
            facts.push_back(stage != nullptr ? stage->facts() : StageFacts());
        }
        const Stopwatch watch;
        for (const std::size_t index : planCheck(m_problem, pipeline, {0, facts.size()}).outputs)
            m_comparer.warmUp(pipeline.memory(index)->plan().type.scalar);
        m_prebuildMs += watch.milliseconds();
        return facts;
    }

    void prebuild(const std::vector<Values>& parameters, unsigned threads)
    {
        const Stopwatch watch;
        std::vector<Build> builds;
        for (const Values& values : parameters) {
            const Variables variables = m_problem.variables(m_context.info, values);
            for (const StageSpec& stage : m_problem.stages) {
                try {
                    if (stage.when.holds(variables))
                        builds.push_back(buildOf(m_problem, stage, variables, m_context.info));
                } catch (const InputError&) {
                    break; // The launch will meet it again, and report it.
                }
            }
        }
        // A few at a time, so that the limit on a build's time still means something.
        for (auto next = builds.begin(); next != builds.end();) {
            std::vector<Build> some;
            for (; next != builds.end() && some.size() < std::size_t{4} * threads; ++next) {
                if (!m_programs.has(*next))
                    some.push_back(*next);
            }
            m_monitor.enter(Monitor::Activity::Build, m_scope.first);
            m_programs.buildTogether(some, threads);
        }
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
            states.push_back(
                {memory.describe(memory.read()), memory.describe(m_verifier.expectedBytes(index)), std::move(actual)});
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
        if (m_ballast() == nullptr)
            m_ballast = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, bytes);
        m_context.queue.enqueueCopyBuffer(m_ballast, m_ballast, 0, bytes / 2, bytes / 2);
    }

    void measure(const Configuration& configuration, bool check, Outcome& outcome)
    {
        Pipeline& pipeline = bound(configuration.parameters, true);
        for (std::size_t index = m_scope.first; index < m_scope.end; ++index)
            pipeline.stage(index);
        Choice choice{{}, pipeline.ownSizes().lws, pipeline.ownSizes().wbsm};
        applySizes(m_problem, m_scope, configuration, choice);
        restoreInputs();
        if (m_scope.coldCaches)
            evictCaches();

        const Stopwatch launching;
        double busyMs = 0;
        for (std::size_t index = m_scope.first; index < m_scope.end; ++index) {
            Stage* stage = pipeline.stage(index);
            const auto timing =
                stage != nullptr ? stage->run(choice.lws[index], choice.wbsm[index], check || index + 1 < m_scope.end)
                                 : Stage::Timing();
            outcome.ms += timing.firstMs;
            busyMs += timing.report.ms;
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
        const CheckPlan plan = planCheck(m_problem, pipeline, m_scope);
        runOwn(m_scope.end, plan.end);
        m_verifier.judge(pipeline, plan, outcome);
        outcome.checkMs += checking.milliseconds();
    }

    Monitor& m_monitor;
    Context m_context;
    ProgramCache m_programs{m_context};
    Comparer m_comparer{m_context, m_programs};
    Verifier m_verifier{m_context, m_comparer};
    cl::Buffer m_ballast;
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

void DeviceHarness::open(Problem problem)
{
    m_implementation->open(std::move(problem));
}

void DeviceHarness::select(const Scope& scope)
{
    m_implementation->select(scope);
}

std::vector<StageFacts> DeviceHarness::describe(const Values& parameters)
{
    return translating([&] { return m_implementation->describe(parameters); });
}

void DeviceHarness::prebuild(const std::vector<Values>& parameters, unsigned threads)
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
