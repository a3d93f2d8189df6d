#include "engine/session/session.h"

#include "engine/base/format.h"
#include "engine/base/installation.h"
#include "engine/base/stopwatch.h"
#include "engine/exchange/t1problem.h"
#include "engine/problem/parameterspace.h"
#include "engine/problem/plan.h"
#include "engine/problem/tolerance.h"
#include "engine/search/journal.h"
#include "engine/session/devicechoice.h"
#include "engine/session/filekind.h"
#include "engine/session/loading.h"
#include "engine/session/problemtuner.h"
#include "engine/session/recordedtuner.h"
#include "engine/session/rewriteexecutor.h"
#include "engine/session/rewriterows.h"
#include "engine/session/tracingexecutor.h"
#include "engine/table/format.h"
#include "engine/table/table.h"

#include <algorithm>

namespace ndtune {

namespace {

/// A search launches a kernel many times, and its printf says the same each time.
constexpr std::size_t searchOutputLines = 10;
constexpr std::size_t passOutputLines = 100'000;
/// A few configurations measured by hand may go into a table, so each is traced for hazards.
constexpr std::size_t maxTracedMeasurements = 8;

bool isRecording(const TargetRequest& target)
{
    return targetKind(target) == TargetKind::RecordedSpace;
}

/// ACL builds its kernels for non-uniform groups wherever the device has them.
bool isAclTable(const Table& table)
{
    return table.format().application == "ACL";
}

/// A record's length is the problem's to tell, and does not travel.
void addRecordLength(const Problem& problem, BufferData& buffer)
{
    const auto index = problem.findMemory(buffer.name);
    if (index && problem.memory[*index].record)
        buffer.record = problem.memory[*index].record.count({}, 1);
}

std::vector<Measurement> measureInRounds(Executor& executor, std::vector<Configuration> configurations,
                                         unsigned samples, RunObserver& observer, const std::stop_token& stop)
{
    const Stopwatch watch;
    std::vector<Measurement> measurements;
    for (unsigned round = 0; round < samples && !stop.stop_requested(); ++round) {
        std::vector<Launch> batch;
        for (Configuration& configuration : configurations)
            batch.push_back({std::move(configuration), round == 0});
        configurations.clear();
        auto launch = batch.begin();
        executor.launch(
            batch,
            [&](const Outcome& outcome) {
                measurements.push_back({launch++->configuration, Phase::Manual, outcome, watch.seconds()});
                observer.measured(measurements.back(), false);
                if (outcome.status == Status::Ok)
                    configurations.push_back(measurements.back().configuration);
            },
            stop);
    }
    return measurements;
}

} // namespace

class Session::Implementation {
public:
    Implementation(DeviceChoice choice, RunObserver& listener)
        : observer(listener),
          runner(
              choice.runner.empty() ? std::vector{installedPath("bin/ndtune-runner")} : choice.runner,
              [this](const std::string& line) { relay(line); },
              [this](const std::string& note) { observer.noted(Severity::Warning, note); }),
          m_wanted(std::move(choice.device))
    {
    }

    std::size_t deviceIndex(const std::stop_token& stop) { return pickDevice(runner.devices(stop).devices, m_wanted); }

    /// The whole problem, opened on the device.
    TuningUnit open(std::shared_ptr<const Problem> problem, bool likeAcl, std::size_t outputLines,
                    const std::stop_token& stop)
    {
        m_linesLeft = outputLines;
        const std::size_t index = deviceIndex(stop);
        const DeviceInfo& device = runner.devices(stop).devices[index];
        problem->checkRequirements(&device);
        runner.open({index, problem, buildLimitSeconds, likeAcl});
        return {problem, device, {0, problem->stages.size()}, {}};
    }

    TuningUnit reopen(const RunInfo& info, const std::stop_token& stop)
    {
        const TuningUnit then = tuningUnitOf(info);
        TuningUnit now = open(then.problem, info.rules.nonUniformGroups, searchOutputLines, stop);
        if (now.device.name != info.device.name)
            throw Error(
                formatText("this run was made on {}, and the chosen device is {}", info.device.name, now.device.name));
        if (then.problem->stages[then.scope.first].sourceHash != info.sourceHash)
            throw Error("the kernel has changed since this run, so new times would not compare with it; tune it again");
        now.scope = then.scope;
        return now;
    }

    ProblemTuner tuner(const TargetRequest& target, TuneOptions options, const Table* table,
                       const std::stop_token& stop)
    {
        buildLimitSeconds = options.buildTimeoutSeconds;
        const bool likeAcl = table != nullptr ? isAclTable(*table) : isAclMode(options.mode);
        TuningUnit whole = open(loadTarget(target), likeAcl, searchOutputLines, stop);
        whole.scope.coldCaches = options.coldCaches;
        whole.aclRelease = options.aclRelease;
        if (fileKind(whole.problem->path) == FileKind::T1Problem) {
            const T1Problem restated = readT1Problem(whole.problem->path);
            for (const std::string& warning : restated.warnings)
                observer.noted(Severity::Warning, warning);
            if (const Budget& given = options.budget; !given.maxLaunches && !given.maxConfigs && !given.maxSeconds)
                options.budget = restated.budget;
        }
        return {runner, std::move(whole), target, options, table, observer, stop};
    }

    RunObserver& observer;
    RunnerClient runner;
    double buildLimitSeconds = TuneOptions().buildTimeoutSeconds;
    JournalCache journals;

private:
    void relay(const std::string& line)
    {
        // A compiler's count of its messages says nothing without them.
        if (m_linesLeft == 0 || line.ends_with(" generated."))
            return;
        observer.noted(Severity::Note, line);
        if (--m_linesLeft == 0)
            observer.noted(Severity::Note, "(further output of the kernel or the driver is not shown)");
    }

    std::string m_wanted;
    std::size_t m_linesLeft = searchOutputLines;
};

Session::Session(DeviceChoice choice, RunObserver& observer)
    : m_implementation(std::make_unique<Implementation>(std::move(choice), observer))
{
}

Session::~Session() = default;

std::vector<DeviceInfo> Session::devices(const std::stop_token& stop)
{
    return m_implementation->runner.devices(stop).devices;
}

DeviceInfo Session::device(const std::stop_token& stop)
{
    return devices(stop).at(m_implementation->deviceIndex(stop));
}

std::vector<Preview> Session::preview(const TargetRequest& target, const TuneOptions& options, const Table* table,
                                      const std::stop_token& stop)
{
    if (isRecording(target))
        return {previewRecording(target, options, table)};
    return m_implementation->tuner(target, options, table, stop).preview();
}

std::vector<Run> Session::tune(const TargetRequest& target, const TuneOptions& options, const Table* table,
                               const std::stop_token& stop)
{
    std::optional<ProblemTuner> tuner;
    if (isRecording(target) && !options.configList.empty())
        throw InputError(target.target, 0, "is a recorded space, which takes no list of configurations");
    if (!isRecording(target))
        tuner.emplace(m_implementation->tuner(target, options, table, stop));
    std::shared_ptr<Journal> journal;
    if (!options.journal.empty()) {
        journal = m_implementation->journals.open(options.journal);
        for (const auto& warning : journal->warnings())
            m_implementation->observer.noted(Severity::Warning, warning);
    }
    if (tuner)
        return tuner->tune(journal.get());
    return {tuneRecording(target, options, table, journal.get(), m_implementation->observer, stop)};
}

std::vector<Measurement> Session::measure(const RunInfo& info, const std::vector<Configuration>& configurations,
                                          unsigned samples, double timeoutSeconds, const std::stop_token& stop)
{
    RunObserver& observer = m_implementation->observer;
    if (isRecording(info.target)) {
        const auto seed = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
        return measureInRounds(*recordingExecutor(info, seed), configurations, samples, observer, stop);
    }
    const TuningUnit unit = m_implementation->reopen(info, stop);
    std::vector<Configuration> allowed;
    std::vector<Measurement> measurements;
    for (const Configuration& configuration : configurations) {
        const Expression* broken =
            brokenConstraint(*unit.problem, unit.problem->variables(unit.device, configuration.parameters));
        const bool tied = configuration.lws != driverChoice && freeStages(*unit.problem, unit.scope).empty();
        if (broken == nullptr && !tied) {
            allowed.push_back(configuration);
            continue;
        }
        measurements.push_back({configuration,
                                Phase::Manual,
                                {.status = Status::LaunchError,
                                 .detail = tied ? "the problem fixes the local size" : "it breaks " + broken->text()}});
        observer.measured(measurements.back(), false);
    }
    std::unique_ptr<Executor> executor =
        rewriteExecutorFor(allowed, m_implementation->runner, unit, info.origin, timeoutSeconds, stop);
    if (!executor)
        executor = std::make_unique<TracingExecutor>(m_implementation->runner, unit, info.origin, timeoutSeconds,
                                                     maxTracedMeasurements, stop);
    std::ranges::move(measureInRounds(*executor, allowed, samples, observer, stop), std::back_inserter(measurements));
    return measurements;
}

std::vector<BufferInspection> Session::inspect(const RunInfo& info, const Configuration& configuration,
                                               double timeoutSeconds, const std::stop_token& stop)
{
    const TuningUnit unit = m_implementation->reopen(info, stop);
    RunnerClient& runner = m_implementation->runner;
    std::vector<BufferInspection> inspections;
    const auto rewritten = rewriteExecutorFor({configuration}, runner, unit, info.origin, timeoutSeconds, stop);
    for (auto& [before, expected, actual] :
         rewritten ? rewritten->inspect(configuration, stop)
                   : runner.inspect({runner.select(unit.scope, info.origin, timeoutSeconds), configuration}, stop)) {
        const auto index = unit.problem->findMemory(before.name);
        const auto type = parseElementType(before.type);
        if (!index || !type)
            throw Error("the runner sent a buffer that the problem does not have");
        for (BufferData* state : {&before, &expected, &actual})
            addRecordLength(*unit.problem, *state);
        const MemorySpec& memory = unit.problem->memory[*index];
        const Scalar scalar = type->scalar;
        std::string differs = memory.freeOrder || memory.reduction != MemorySpec::Reduction::None
                                  ? ""
                                  : differenceMask(scalar, expected.bytes, actual.bytes, toleranceOf(memory, scalar));
        for (std::size_t padding = 3; type->lanes == 3 && padding < differs.size(); padding += 4)
            differs[padding] = 0;
        if (differs.find('\1') == std::string::npos)
            differs.clear();
        inspections.push_back({std::move(before), std::move(expected), std::move(actual), std::move(differs)});
    }
    return inspections;
}

std::vector<StageFacts> Session::describe(std::shared_ptr<const Problem> problem, const Values& parameters,
                                          const std::stop_token& stop)
{
    m_implementation->open(std::move(problem), false, searchOutputLines, stop);
    return m_implementation->runner.describe(parameters, stop, true);
}

PassReport Session::pass(std::shared_ptr<const Problem> problem, const Choice& choice, const PassOptions& options,
                         const std::stop_token& stop)
{
    m_implementation->open(std::move(problem), false, searchOutputLines, stop);
    return m_implementation->runner.pass({choice, options.buffers, options.repeats, options.timeoutSeconds}, stop);
}

PipelinePass Session::run(const TargetRequest& target, const PassOptions& options, const Table* table,
                          const std::stop_token& stop)
{
    const auto problem = loadTarget(target);
    for (const auto& name : options.buffers)
        problem->requireMemory(name);
    m_implementation->buildLimitSeconds = options.buildTimeoutSeconds;
    TuningUnit whole = m_implementation->open(problem, table != nullptr && isAclTable(*table), passOutputLines, stop);
    whole.aclRelease = options.aclRelease;
    TableChoice chosen = chooseFromTable(whole, table);
    for (const std::string& note : applyRules(whole, table, chosen))
        m_implementation->observer.noted(Severity::Note, note);
    openRewrittenRows(m_implementation->runner, chosen);
    PassReport report =
        m_implementation->runner.pass({chosen.choice, options.buffers, options.repeats, options.timeoutSeconds}, stop);

    PipelinePass pass{.buffers = std::move(report.buffers)};
    for (BufferData& buffer : pass.buffers)
        addRecordLength(*problem, buffer);
    for (std::size_t index = 0; index < problem->stages.size(); ++index) {
        const StageSpec& stage = problem->stages[index];
        const StageReport& ran = report.stages[index];
        const std::string key = whole.keyOf(index);
        for (const auto& warning : chosen.warnings[index])
            m_implementation->observer.noted(Severity::Warning, warning);
        if (!ran.fallback.empty())
            m_implementation->observer.noted(Severity::Warning, formatText("the row {} failed, so {} was used: {}", key,
                                                                           toString(ran.lws), ran.fallback));
        if (ran.launches > 0)
            pass.stages.push_back({stage.name,
                                   {key, ran.gws, ran.lws, stage.sourceHash, stage.argumentsHash},
                                   chosen.choice.parameters,
                                   chosen.rows[index] != nullptr && ran.fallback.empty(),
                                   ran.ms,
                                   ran.launches});
    }
    return pass;
}

} // namespace ndtune
