#include "engine/opencl/deviceharness.h"

#include "engine/base/stopwatch.h"
#include "engine/opencl/checkedlauncher.h"
#include "engine/opencl/pass.h"

#include <algorithm>
#include <set>

namespace ndtune {

namespace {

void allowNonUniformGroups(StageSpec& stage)
{
    const auto decides = [](const TextTemplate& options) {
        return options.text().find("-cl-std=") != std::string::npos ||
               options.text().find("-cl-uniform-work-group-size") != std::string::npos;
    };
    if (!stage.nonUniform && stage.program.kind == ProgramSpec::Kind::Source &&
        std::ranges::none_of(stage.options, decides))
        stage.nonUniform = true;
}

} // namespace

struct DeviceHarness::State {
    State(std::size_t deviceIndex, Monitor& given) : monitor(given), context(deviceIndex) {}

    CheckedLauncher& opened()
    {
        if (!launcher)
            throw Error("no problem is open");
        return *launcher;
    }

    Monitor& monitor;
    Context context;
    ProgramCache programs{context};
    Comparer comparer{context, programs};
    Problem problem;
    std::optional<CheckedLauncher> launcher;
};

DeviceHarness::DeviceHarness(std::size_t deviceIndex, Monitor& monitor)
    : m_state(translating([&] { return std::make_unique<State>(deviceIndex, monitor); }))
{
}

DeviceHarness::~DeviceHarness() = default;

void DeviceHarness::open(Problem problem, bool likeAcl)
{
    State& state = *m_state;
    state.launcher.reset();
    state.problem = std::move(problem);
    if (likeAcl && state.context.info.nonUniformGroups)
        std::ranges::for_each(state.problem.stages, allowNonUniformGroups);
    state.launcher.emplace(state.context, state.programs, state.comparer, state.monitor, state.problem);
    select({0, state.problem.stages.size()}, {});
}

void DeviceHarness::select(const Scope& scope, PaddingMasks masks)
{
    m_state->opened().select(scope, std::move(masks));
}

std::vector<StageFacts> DeviceHarness::describe(const Values& parameters, bool withResources)
{
    return translating([&] {
        Pipeline& pipeline = m_state->opened().runner().pipelineFor(parameters, true);
        std::vector<StageFacts> facts;
        for (std::size_t index = 0; index < m_state->problem.stages.size(); ++index) {
            const Stage* stage = pipeline.stage(index);
            facts.push_back(stage == nullptr ? StageFacts()
                            : withResources  ? stage->factsWithResources()
                                             : stage->facts());
        }
        const Stopwatch watch;
        for (const std::size_t index : planCheck(m_state->problem, pipeline, {0, facts.size()}).outputs)
            m_state->comparer.warmUp(pipeline.memory(index)->plan().type.scalar);
        m_state->opened().addBuildTime(watch.milliseconds());
        return facts;
    });
}

void DeviceHarness::prebuild(const std::map<Values, int>& parameters, unsigned threads)
{
    const Stopwatch watch;
    const Problem& problem = m_state->problem;
    std::vector<Build> builds;
    std::vector<std::pair<int, std::size_t>> causes; // the launch and the stage of each
    for (const auto& [values, launch] : parameters) {
        const Variables variables = problem.variables(m_state->context.info, values);
        for (std::size_t index = 0; index < problem.stages.size(); ++index) {
            try {
                if (!problem.stages[index].when.holds(variables))
                    continue;
                builds.push_back(buildOf(problem, problem.stages[index], variables, m_state->context.info));
                causes.emplace_back(launch, index);
            } catch (const InputError&) {
                break; // The launch will meet it again, and report it.
            }
        }
    }
    Monitor& monitor = m_state->monitor;
    const std::size_t firstStage = m_state->opened().runner().scope().first;
    m_state->programs.buildTogether(builds, threads, [&](const std::set<std::size_t>& unfinished) {
        const bool isAlone = unfinished.size() == 1 || (threads == 1 && !unfinished.empty());
        const auto [launch, stage] = isAlone ? causes[*unfinished.begin()] : std::pair(-1, firstStage);
        monitor.blame(launch);
        monitor.enter(isAlone ? Monitor::Activity::Build : Monitor::Activity::ParallelBuilds, stage);
    });
    monitor.enter(Monitor::Activity::Other, firstStage);
    m_state->opened().addBuildTime(watch.milliseconds());
}

Outcome DeviceHarness::ensureReference(const Configuration& configuration)
{
    return m_state->opened().ensureReference(configuration);
}

Outcome DeviceHarness::launch(const Configuration& configuration, bool check)
{
    return m_state->opened().launch(configuration, check);
}

std::optional<LaunchSurvey> DeviceHarness::takeSurvey()
{
    return m_state->opened().takeSurvey();
}

std::vector<std::uint64_t> DeviceHarness::probe(Probe probe, const Configuration& configuration,
                                                const std::vector<std::uint64_t>& memory)
{
    return translating([&] { return m_state->opened().probe(probe, configuration, memory); });
}

bool DeviceHarness::hasLaunched(const Configuration& configuration) const
{
    return m_state->opened().hasLaunched(configuration);
}

bool DeviceHarness::isHealthy() const
{
    try {
        const Context& context = m_state->context;
        cl_uint word = 0;
        const cl::Buffer probe(context.context, CL_MEM_READ_WRITE, sizeof(word));
        context.queue.enqueueWriteBuffer(probe, CL_TRUE, 0, sizeof(word), &word);
        context.queue.finish();
        return true;
    } catch (const cl::Error&) {
        return false;
    }
}

std::vector<BufferStates> DeviceHarness::inspect(const Configuration& configuration, const Configuration& reference)
{
    return translating([&] { return m_state->opened().inspect(configuration, reference); });
}

PassReport DeviceHarness::pass(const Choice& choice, const std::vector<std::string>& buffers, unsigned repeats)
{
    const Problem& problem = m_state->problem;
    if (choice.lws.size() != problem.stages.size() || choice.wbsm.size() != choice.lws.size())
        throw Error("the sizes do not match the problem's stages");
    return translating([&] {
        return runPass(problem, m_state->opened().runner().pipelineFor(choice.parameters, false), choice, buffers,
                       repeats);
    });
}

} // namespace ndtune
