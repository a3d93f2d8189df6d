#include "engine/session/explaining.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/plan.h"
#include "engine/remote/runnerclient.h"
#include "engine/session/loading.h"
#include "engine/session/peaks.h"
#include "engine/session/runexplainer.h"
#include "engine/session/stagetimer.h"
#include "engine/session/tableuse.h"

#include <algorithm>

namespace ndtune {

namespace {

using SizeRole = ExplainedKernel::Role;

void compareWithBaseline(ExplainedKernel& kernel)
{
    for (ExplainedKernel::Size& size : kernel.sizes) {
        if (size.role != SizeRole::Baseline && kernel.sizes.front().role == SizeRole::Baseline)
            size.unexplained = unexplainedDifference(kernel.sizes.front().explanation, size.explanation);
    }
}

class TargetExplainer {
public:
    TargetExplainer(Session& session, const TargetRequest& target, const ExplainOptions& options,
                    const std::stop_token& stop)
        : m_options(options), m_stop(stop), m_whole{loadTarget(target), session.device(stop), {}, options.aclRelease},
          m_problem(*m_whole.problem), m_timer(session, m_whole.problem, options, stop)
    {
        m_whole.scope.end = m_problem.stages.size();
        m_problem.checkRequirements(&m_whole.device);
        m_own = ownChoice(m_problem, m_whole.device, firstParameters(m_problem, m_whole.device));
        for (const std::string& name : options.stages) {
            if (!m_problem.findStage(name))
                throw InputError(m_problem.path, 0, "there is no stage " + inQuotes(name));
        }
        try {
            if (!options.lanes)
                m_peaks = options.timing == ExplainOptions::Timing::Never && !options.measurePeaksAgain
                              ? cachedPeaks(m_whole.device)
                              : measuredPeaks(session, options.measurePeaksAgain, stop);
        } catch (const WorkFailed& failure) {
            m_whyNoPeaks = failure.what();
        }
    }

    std::vector<ExplainedKernel> explain(const Table* table, const std::vector<Run>& runs)
    {
        std::vector<std::pair<SizeRole, Choice>> choices;
        if (m_options.sizes.empty() || !m_options.lanes)
            choices.emplace_back(SizeRole::Baseline, m_own);
        if (m_options.sizes.empty())
            choices.emplace_back(SizeRole::Winner, winnerOf(table, runs));
        for (const Size3& lws : m_options.sizes)
            choices.emplace_back(SizeRole::Asked, choiceWith(lws));

        std::vector<ExplainedKernel> kernels;
        for (std::size_t stage = 0; stage < m_problem.stages.size(); ++stage) {
            ExplainedKernel kernel{.key = m_whole.keyOf(stage), .whyNoPeaks = m_whyNoPeaks};
            m_explainers.clear();
            for (const auto& [role, choice] : choices) {
                const bool isBaseline = choice.lws[stage] == m_own.lws[stage] && choice.parameters == m_own.parameters;
                if (isWanted(stage, choice) && (role != SizeRole::Winner || !isBaseline))
                    addSize(stage, role, choice, kernel);
            }
            compareWithBaseline(kernel);
            if (!kernel.sizes.empty())
                kernels.push_back(std::move(kernel));
        }
        return kernels;
    }

private:
    bool isWanted(std::size_t stage, const Choice& choice) const
    {
        const StageSpec& spec = m_problem.stages[stage];
        return spec.when.holds(m_problem.variables(m_whole.device, choice.parameters)) &&
               (m_options.stages.empty() || std::ranges::count(m_options.stages, spec.name) > 0);
    }

    Choice winnerOf(const Table* table, const std::vector<Run>& runs) const
    {
        Choice choice = table != nullptr ? chooseFromTable(m_whole, table).choice : m_own;
        for (const Run& run : runs) {
            const std::size_t none = m_problem.stages.size();
            const std::size_t first =
                run.info.stages.empty() ? none : m_problem.findStage(run.info.stages.front()).value_or(none);
            TuningUnit unit = m_whole;
            unit.scope = {first, first + run.info.stages.size()};
            if (first == none || unit.scope.end > m_problem.stages.size() || unit.key() != run.info.key || !run.result)
                continue;
            const Configuration& best = run.result->best;
            const Choice own = ownChoice(m_problem, m_whole.device, best.parameters);
            choice.parameters = own.parameters;
            for (std::size_t stage = 0; stage < own.lws.size(); ++stage)
                choice.lws[stage] = m_problem.stages[stage].isFree() ? choice.lws[stage] : own.lws[stage];
            applySizes(m_problem, unit.scope, best, choice);
        }
        return choice;
    }

    /// In a pipeline, the stages that cannot take the size keep their own.
    Choice choiceWith(const Size3& lws)
    {
        Choice choice = m_own;
        Variables variables = m_problem.variables(m_whole.device, choice.parameters);
        setLocalSize(variables, lws);
        std::optional<std::string> refusal;
        bool isTaken = false;
        for (std::size_t stage = 0; stage < m_problem.stages.size(); ++stage) {
            const StageSpec& spec = m_problem.stages[stage];
            if (!isWanted(stage, choice) || (!spec.isFree() && m_problem.stages.size() > 1 && m_options.stages.empty()))
                continue;
            const auto reason = whyStageCannotRun(spec, variables, m_options.lanes ? DeviceInfo() : m_whole.device,
                                                  m_timer.factsOf(stage, choice.parameters, m_whole.device), lws);
            refusal = refusal ? refusal : reason;
            isTaken = isTaken || !reason;
            choice.lws[stage] = reason ? choice.lws[stage] : lws;
        }
        if (!isTaken)
            throw InputError(formatText("{} cannot be launched: {}", toString(lws),
                                        refusal.value_or("every stage has a fixed size; name one with --stage")));
        return choice;
    }

    void addSize(std::size_t stage, SizeRole role, const Choice& choice, ExplainedKernel& kernel)
    {
        auto& explainer = m_explainers[choice.parameters];
        if (!explainer) {
            const KernelInfo built = m_timer.factsOf(stage, choice.parameters, m_whole.device).kernel;
            explainer = std::make_unique<StageExplainer>(
                ExplainedStage{m_whole.problem, stage, choice.parameters, m_whole.device, built,
                               m_options.lanes ? genericGpu(*m_options.lanes)
                                               : deviceModel(m_whole.device, built, m_peaks)},
                m_stop);
        }
        ExplainedKernel::Size size{role, choice.parameters, explainer->explain(choice.lws[stage], 0, m_stop)};
        if (const double ms = m_timer.time(stage, choice, size.explanation, size.whyNotTimed); ms > 0)
            size.explanation = explainer->explain(choice.lws[stage], ms, m_stop);
        kernel.kernel = m_problem.stages[stage].kernel.expand(m_problem.variables(m_whole.device, choice.parameters));
        kernel.dependsOnGroup = explainer->dependsOnGroup();
        kernel.sizes.push_back(std::move(size));
    }

    const ExplainOptions& m_options;
    const std::stop_token& m_stop;
    TuningUnit m_whole;
    const Problem& m_problem;
    StageTimer m_timer;
    Choice m_own;
    std::optional<DevicePeaks> m_peaks;
    std::string m_whyNoPeaks;
    std::map<Values, std::unique_ptr<StageExplainer>> m_explainers; ///< of the current stage
};

} // namespace

std::vector<ExplainedKernel> explainTarget(Session& session, const TargetRequest& target, const ExplainOptions& options,
                                           const Table* table, const std::vector<Run>& runs,
                                           const std::stop_token& stop)
{
    if (targetKind(target) == TargetKind::RecordedSpace)
        throw InputError(target.target, 0, "is a recorded space, which holds no kernel to explain");
    return TargetExplainer(session, target, options, stop).explain(table, runs);
}

ExplainedKernel explainRun(const Run& run, const ExplainOptions& options, const std::stop_token& stop)
{
    if (targetKind(run.info.target) == TargetKind::RecordedSpace)
        throw InputError(run.info.target.target, 0, "is a recorded space, which holds no kernel to explain");
    RunExplainer explainer(run.info, options.lanes);
    const Result result = run.result.value_or(Result{.best = run.info.baseline, .baseline = run.info.baseline});
    ExplainedKernel kernel{run.info.key, run.info.kernel, explainer.dependsOnGroup(result.baseline, stop)};
    const auto add = [&](SizeRole role, const Configuration& configuration, double ms) {
        const auto trial = run.find(configuration);
        ms = ms == 0 && trial ? run.trials()[*trial].medianMs() : ms;
        kernel.sizes.push_back({role, configuration.parameters, explainer.explain(configuration, ms, stop),
                                ms > 0 || options.lanes ? "" : "the run did not time it"});
    };
    add(SizeRole::Baseline, result.baseline, result.baselineMs);
    if (options.sizes.empty() && result.best != result.baseline)
        add(SizeRole::Winner, result.best, result.bestMs);
    for (const Size3& lws : options.sizes) {
        if (const auto reason = whyIllegal(run.info.rules, lws))
            throw InputError(formatText("{} cannot be launched: {}", toString(lws), *reason));
        add(SizeRole::Asked, {lws, 0, result.baseline.parameters}, 0);
    }
    compareWithBaseline(kernel);
    return kernel;
}

} // namespace ndtune
