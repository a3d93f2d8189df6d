#include "engine/session/problemtuner.h"

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/problem/parameterspace.h"
#include "engine/problem/plan.h"
#include "engine/session/configlist.h"
#include "engine/session/explainingexecutor.h"
#include "engine/session/journalledsearch.h"
#include "engine/session/loading.h"
#include "engine/session/rewritesearch.h"
#include "engine/session/rewritestage.h"
#include "engine/session/runexplainer.h"
#include "engine/session/spacebuilder.h"
#include "engine/table/format.h"
#include "engine/table/table.h"

#include <algorithm>
#include <future>

namespace ndtune {

namespace {

std::string setupHashOf(const TuningUnit& unit, const RunInfo& info, bool forAcl)
{
    std::vector<std::string> parts;
    for (const auto& [path, file] : unit.problem->files.files())
        parts.push_back(file.hash);
    std::ranges::sort(parts);
    for (const auto& [name, value] : unit.problem->settings)
        parts.push_back(name + "=" + value);
    for (const MemorySpec& memory : unit.problem->memory)
        parts.push_back(memory.file.content.hash);
    parts.push_back(formatText("{} {} {}", join(info.stages, " "), info.coldCaches, forAcl));
    return contentHash(join(parts, "\n"));
}

/// Holds back the end of a search, so that the run can be completed before the observer sees it.
class UntilFinished : public RunObserver {
public:
    explicit UntilFinished(RunObserver& next) : m_next(next) {}

    void started(const RunInfo& info) override { m_next.started(info); }
    void measured(const Measurement& measurement, bool resumed) override { m_next.measured(measurement, resumed); }
    void progressed(const Progress& progress) override { m_next.progressed(progress); }
    void noted(Severity severity, const std::string& text) override { m_next.noted(severity, text); }

private:
    RunObserver& m_next;
};

} // namespace

ProblemTuner::ProblemTuner(RunnerClient& runner, TuningUnit whole, const TargetRequest& target,
                           const TuneOptions& options, const Table* table, RunObserver& observer,
                           const std::stop_token& stop)
    : m_runner(runner), m_whole(std::move(whole)), m_problem(*m_whole.problem), m_target(anchored(target)),
      m_options(options), m_table(table), m_forAcl(table != nullptr && !table->format().holds(Field::Parameters)),
      m_observer(observer), m_stop(stop), m_current(chooseFromTable(m_whole, table))
{
    for (const Parameter& parameter : m_problem.parameters) {
        if (m_forAcl && parameter.values.size() > 1)
            throw InputError(formatText(
                "an ACL table cannot hold the parameter {} of {}; use a JSON table, or pin every parameter with --set",
                parameter.name, m_problem.path));
    }
    if (m_forAcl && options.rewrite.any())
        throw InputError("only a JSON table can hold a rewritten kernel");
    if (options.configList.empty())
        return;
    if (isAclMode(options.mode) || options.pipeline == PipelineTuning::StageByStage || !options.stages.empty())
        throw InputError("a list of configurations is searched for the whole pipeline, in the mode auto or full");
    m_options.pipeline = PipelineTuning::Joint;
    m_listed = readConfigList(options.configList, m_problem, m_whole.device, observer);
    if (std::ranges::all_of(m_current.rows, [](const Row* row) { return row == nullptr; }))
        m_current.choice = ownChoice(m_problem, m_whole.device, m_listed.front());
}

std::vector<TuningUnit> ProblemTuner::units() const
{
    std::vector<std::string> names;
    for (const StageSpec& stage : m_problem.stages)
        names.push_back(stage.name);
    for (const auto& name : m_options.stages) {
        if (!m_problem.findStage(name))
            throw InputError(m_problem.path, 0,
                             formatText("there is no stage {}; the stages are {}", inQuotes(name), join(names, ", ")));
    }
    bool joint = !m_options.rewrite.any() && m_problem.joint.value_or(m_whole.ownParameters() != slots::none);
    if (m_options.pipeline != PipelineTuning::AsProblemSays)
        joint = m_options.pipeline == PipelineTuning::Joint;
    if (joint && m_options.stages.empty())
        return {m_whole};

    std::vector<TuningUnit> all;
    for (std::size_t index = 0; index < names.size(); ++index) {
        TuningUnit unit = m_whole;
        unit.scope = {index, index + 1, m_options.coldCaches};
        const bool wanted = m_options.stages.empty() || std::ranges::count(m_options.stages, names[index]) > 0;
        const bool runs =
            m_problem.stages[index].when.holds(m_problem.variables(m_whole.device, m_current.choice.parameters));
        if (wanted && runs &&
            (m_problem.stages[index].tune || unit.ownParameters() != slots::none || !m_options.rewrite.recipe.empty()))
            all.push_back(std::move(unit));
    }
    if (all.empty())
        m_observer.noted(Severity::Warning,
                         m_problem.path + ": every stage has tune = false, so there is nothing to search");
    return all;
}

RunInfo ProblemTuner::describe(const TuningUnit& unit) const
{
    const StageSpec& first = m_problem.stages[unit.scope.first];
    const Variables variables = m_problem.variables(unit.device, m_current.choice.parameters);
    const auto free = freeStages(m_problem, unit.scope);
    RunInfo info{.key = unit.key(),
                 .kernel = (free.empty() ? first : m_problem.stages[free.front()]).kernel.expand(variables),
                 .leadKey = unit.keyOf(free.empty() ? unit.scope.first : free.front()),
                 .target = m_target,
                 .sizes = m_problem.sizes,
                 .device = unit.device,
                 .sourceHash = first.sourceHash,
                 .argumentsHash = first.argumentsHash,
                 .mode = m_options.mode,
                 .budget = m_options.budget,
                 .seed = m_options.seed,
                 .coldCaches = m_options.coldCaches};
    for (std::size_t index = unit.scope.first; index < unit.scope.end; ++index)
        info.stages.push_back(m_problem.stages[index].name);
    info.setupHash = setupHashOf(unit, info, m_forAcl);
    if (m_options.keepLocalSize)
        info.setupHash = contentHash(info.setupHash + "own sizes");
    for (const Values& row : m_listed)
        info.setupHash = contentHash(info.setupHash + toString(row));
    const bool isWhole = unit.scope.end - unit.scope.first == m_problem.stages.size();
    if (const MetricSpec& metric = first.metric.work && !unit.isJoint() ? first.metric
                                   : isWhole                            ? m_problem.metric
                                                                        : MetricSpec();
        metric.work)
        info.metric = {metric.unit, metric.work.number(variables)};

    // The origin undoes what the table says of this unit, and keeps what other stages have settled.
    Variables original = variables;
    const Variables firstValues =
        m_problem.variables(unit.device, m_listed.empty() ? firstParameters(m_problem, unit.device) : m_listed.front());
    for (std::size_t slot = slots::firstParameter; slot < original.size(); ++slot) {
        if ((unit.ownParameters() & slots::only(slot)) != 0)
            original[slot] = firstValues[slot];
    }
    const Values parameters =
        m_problem.parameterValues(brokenConstraint(m_problem, original) == nullptr ? original : variables);
    info.origin = unit.configurationOf(ownChoice(m_problem, unit.device, parameters));
    info.baseline = m_options.baseline.value_or(unit.configurationOf(m_current.choice));
    if (const auto launches = unit.launchesOf(info.origin); !launches.empty())
        info.rules.gws = launches.front().gws;
    return info;
}

void ProblemTuner::addSpace(const TuningUnit& unit, RunInfo& info)
{
    SpaceOptions options{.localSizes = {m_options.mode, m_options.aclRelease, unit.device.batchSizeModifier},
                         .mayExceedKernelLimit = !m_forAcl && !isAclMode(m_options.mode),
                         .keepsOwnSizes = m_options.keepLocalSize,
                         .varied = isAclMode(m_options.mode) ? slots::none : unit.ownParameters(),
                         .listed = m_listed};
    if (options.localSizes.wbsm && m_forAcl && !m_table->format().holds(Field::Wbsm)) {
        options.localSizes.wbsm = false;
        m_observer.noted(Severity::Note, "the table has no wbsm column, so the batch size modifier is not searched");
    }
    std::vector<StageFacts> facts(m_problem.stages.size());
    try {
        facts = m_runner.describe(info.origin.parameters, m_stop, m_options.explain);
    } catch (const WorkFailed&) {
        // Other parameter values may build, and the search will find out.
        if (options.varied == slots::none)
            throw;
    }

    const auto free = freeStages(m_problem, unit.scope);
    const std::size_t lead = free.empty() ? unit.scope.first : free.front();
    const Variables variables = m_problem.variables(unit.device, info.origin.parameters);
    info.kernelInfo = facts[lead].kernel;
    if (m_problem.stages[lead].when.holds(variables))
        info.rules = stageRules(m_problem.stages[lead], variables, unit.device, facts[lead]);
    info.rules.mayExceedKernelLimit = options.mayExceedKernelLimit;
    for (Configuration* configuration : {&info.origin, &info.baseline}) {
        if (!free.empty() && options.varied == slots::none && configuration->lws == driverChoice)
            configuration->lws = info.kernelInfo.requiredSize;
    }
    // Other parameter values than the baseline's may bring such an image in.
    const auto isOptionalView = [&](const MemorySpec& memory) {
        return memory.isImage && memory.parent && (memory.when.slotsUsed() & options.varied) != 0;
    };
    bool copies = unit.device.imagePitchAlignment == 0 && std::ranges::any_of(m_problem.memory, isOptionalView);
    for (std::size_t index = unit.scope.first; index < unit.scope.end; ++index)
        copies = copies || facts[index].copiesImage;
    if (copies)
        m_observer.noted(Severity::Note, formatText("{}: the device cannot make an image from a buffer, so it is "
                                                    "copied, and the copy is part of the time",
                                                    info.key));
    buildSpace(unit, facts, options, info, m_stop);
}

std::optional<Result> ProblemTuner::fromTable(const TuningUnit& unit, const RunInfo& info) const
{
    Result result{.verdict = Verdict::FromTable,
                  .best = info.baseline,
                  .baseline = info.baseline,
                  .stages = unit.launchesOf(info.baseline)};
    const Variables variables = m_problem.variables(unit.device, info.baseline.parameters);
    for (std::size_t index = unit.scope.first; index < unit.scope.end; ++index) {
        if (!m_problem.stages[index].when.holds(variables))
            continue;
        const Row* row = m_current.rows[index];
        if (row == nullptr)
            return std::nullopt;
        std::ranges::copy(m_current.warnings[index], std::back_inserter(result.warnings));
        result.bestMs = row->timeMs;
        result.baselineMs = row->baselineMs;
        if (row->rewrite && !unit.isJoint()) {
            result.stages.front().lws = row->lws;
            result.best.lws = m_problem.stages[index].isFree() ? row->lws : result.best.lws;
            result.baseline = result.best = withRecipe(result.best, row->rewrite->recipe);
        }
    }
    return result;
}

Run ProblemTuner::tune(const TuningUnit& unit, Journal* journal)
{
    UntilFinished observer(m_observer);
    SearchRequest request{.info = describe(unit)};
    if (auto found = m_options.retune || m_options.baseline ? std::nullopt : fromTable(unit, request.info))
        return announce(std::move(request.info), std::move(*found), observer);
    for (std::size_t index = unit.scope.first; index < unit.scope.end; ++index) {
        for (const auto& warning : m_current.warnings[index])
            m_observer.noted(Severity::Warning, warning);
    }
    try {
        addSpace(unit, request.info);
    } catch (const WorkFailed& failure) {
        const Configuration& baseline = request.info.baseline;
        return announce(request.info, {.best = baseline, .baseline = baseline, .failure = failure.what()}, observer);
    }
    request.hints = hintsFromTable(unit, m_table, request.info);
    if (!m_listed.empty())
        request.required = startingPoints(*request.info.space, m_listed);
    const RewriteStep rewrites(unit, m_options, m_current.rows[unit.scope.first]);
    rewrites.prepare(request.info, m_stop);
    // The model and the executor each trace the launch, which takes seconds for a kernel with long loops.
    const bool wantsModel = m_options.mode == Mode::Auto && request.info.space->size() > 1;
    auto model =
        std::async(wantsModel ? std::launch::async : std::launch::deferred, localSizeModel, unit, request.info, m_stop);
    ExplainingExecutor executor(m_runner, unit, request, m_options.timeoutSeconds, m_observer, m_stop);
    executor.explains = m_options.explain;
    if (wantsModel)
        request.model = model.get();
    Run run = journalledSearch(std::move(request), executor, journal, m_options.retune, observer, m_stop);
    if (!executor.hasObjection())
        rewrites.search(run, m_runner, journal, m_observer, m_stop);
    return run;
}

std::vector<Run> ProblemTuner::tune(Journal* journal)
{
    std::vector<Run> runs;
    try {
        for (const TuningUnit& unit : units()) {
            Run& run = runs.emplace_back(tune(unit, journal));
            run.tiedSizes = unit.tiedSizes(run);
            m_observer.finished(run);
            if (run.launches() > 0)
                reportUntried(run, m_listed, m_observer);
            // What cannot be built or allocated for one stage cannot for the next either.
            if (m_stop.stop_requested() || (run.result->verdict == Verdict::Failed && run.launches() == 0))
                break;
            m_current.choice.parameters =
                m_problem.parameterValues(m_problem.variables(unit.device, run.result->best.parameters));
        }
    } catch (const Stopped&) {
        return runs;
    }
    return runs;
}

std::vector<Preview> ProblemTuner::preview()
{
    std::vector<Preview> previews;
    for (const TuningUnit& unit : units()) {
        RunInfo info = describe(unit);
        addSpace(unit, info);
        Outcome sample;
        const std::array launches{Launch{info.origin}};
        RunnerExecutor(m_runner, unit, info.origin, m_options.timeoutSeconds)
            .launch(launches, [&](const Outcome& outcome) { sample = outcome; }, m_stop);
        if (m_stop.stop_requested())
            throw Stopped();

        // Candidates are slower than the baseline on the whole, and each launch has its restore.
        constexpr double slowdown = 2;
        constexpr double launchOverheadMs = 0.05;
        const auto count = static_cast<double>(expectedLaunches(info));
        const double newMs = sample.firstLaunchMs + (unit.ownParameters() != slots::none ? sample.buildMs : 0);
        const double seconds = (count * (slowdown * sample.ms + launchOverheadMs) +
                                std::min(count / 2, static_cast<double>(info.space->size())) * newMs) /
                               1000;
        previews.push_back({std::move(info), std::min(seconds, m_options.budget.maxSeconds.value_or(seconds))});
    }
    return previews;
}

} // namespace ndtune
