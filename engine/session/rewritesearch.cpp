#include "engine/session/rewritesearch.h"

#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/problem/plan.h"
#include "engine/rewrite/candidates.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "engine/search/journal.h"
#include "engine/session/rewritetrials.h"
#include "engine/session/rewriteverdict.h"
#include "engine/session/runexplainer.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// A rewrite that gains less is not worth its code and its terms.
constexpr double leastContribution = 1.02;
/// The best of many noisy times must gain more than that to be believed.
constexpr double leastStep = 1.03;
/// For the winner without each of its rewrites.
constexpr std::size_t buildsForContributions = 6;

/// Constants tie a row to one input, so they must gain more.
double leastGainOf(RewriteKind kind)
{
    return kind == RewriteKind::Constants ? 1.04 : leastContribution;
}

class RewriteSearch {
public:
    RewriteSearch(const RecipeCandidates& candidates, RewriteTrials& trials)
        : m_candidates(candidates), m_trials(trials), m_best(trials.find({}))
    {
    }

    /// In stages, each of which goes on from the best so far.
    const TimedRewrite* explore(const Recipe& known)
    {
        tryAll({known}, 0.7, 0);
        // A promise that gains nothing alone may still let coarsened items share their loads.
        Recipe base;
        for (const Recipe& promise : m_candidates.promises()) {
            tryAll({promise}, 0.7, 0);
            const TimedRewrite* timed = m_trials.find(promise);
            if (timed != nullptr && timed->failure.empty() && timed->ms < 1.1 * m_trials.find({})->ms) {
                base = promise;
                break;
            }
        }
        std::vector<Recipe> shapes = m_candidates.shapes(base);
        shapes.resize(std::min<std::size_t>(shapes.size(), 10));
        tryAll(shapes, 0.7, buildsForContributions);
        // A register limit can change what unrolling and coarsening are worth, so the climb goes on after it.
        tryNeighbours(buildsForContributions + 3);
        tryAll(m_candidates.withOptions(m_best->recipe), 0.7, buildsForContributions);
        while (tryNeighbours(buildsForContributions)) {
        }
        return m_best;
    }

    /// Drops from the best each rewrite that adds nothing measurable, and says what the others add.
    const TimedRewrite* prune(std::vector<RewriteOutcome::Contribution>& contributions)
    {
        while (m_best->recipe != Recipe()) {
            contributions = measureContributions(*m_best);
            const auto least =
                std::ranges::min_element(contributions, {}, [](const RewriteOutcome::Contribution& each) {
                    return each.speedup / leastGainOf(each.kind);
                });
            if (!m_best->failure.empty())
                m_best = fastest();
            else if (least != contributions.end() && least->speedup < leastGainOf(least->kind))
                m_best = m_trials.find(m_best->recipe.without(least->kind));
            else
                break;
        }
        return m_best;
    }

    /// A rewrite without which the kernel fails, or that the budget leaves no build for, is left out of the list.
    std::vector<RewriteOutcome::Contribution> measureContributions(const TimedRewrite& whole)
    {
        std::vector<RewriteKind> kinds = allRewriteKinds();
        std::erase_if(kinds, [&](RewriteKind kind) { return !whole.recipe.has(kind); });
        std::vector<Recipe> parts;
        for (const RewriteKind kind : kinds)
            parts.push_back(whole.recipe.without(kind));
        m_trials.time(parts, whole, 0.95, 0);
        std::erase_if(kinds, [&](RewriteKind kind) {
            const TimedRewrite* part = m_trials.find(whole.recipe.without(kind));
            return part == nullptr || !part->failure.empty();
        });
        std::vector<Configuration> configurations{whole.configuration};
        for (const RewriteKind kind : kinds)
            configurations.push_back(m_trials.find(whole.recipe.without(kind))->configuration);
        const auto times = m_trials.compare(configurations, Phase::Refine);
        std::vector<RewriteOutcome::Contribution> contributions;
        for (std::size_t index = 0; index < kinds.size(); ++index) {
            const Gain gain = m_trials.gain(times[index + 1], times[0]);
            if (!times[index + 1].empty())
                contributions.push_back({kinds[index], whole.recipe.step(kinds[index]),
                                         gain.low > 0 ? std::exp(gain.value) : std::min(std::exp(gain.value), 1.0)});
        }
        return contributions;
    }

private:
    const TimedRewrite* fastest() const
    {
        const TimedRewrite* best = m_trials.find({});
        for (const TimedRewrite& timed : m_trials.all())
            best = timed.failure.empty() && timed.ms < best->ms ? &timed : best;
        return best;
    }

    /// Returns whether one of them is better.
    bool tryNeighbours(std::size_t reservedBuilds)
    {
        const TimedRewrite* centre = m_best;
        std::vector<Recipe> next = m_candidates.neighbours(centre->recipe);
        std::erase_if(next, [&](const Recipe& recipe) { return m_trials.find(recipe) != nullptr; });
        next.resize(std::min<std::size_t>(next.size(), 4));
        tryAll(next, 0.7, reservedBuilds);
        return m_best != centre;
    }

    void tryAll(const std::vector<Recipe>& recipes, double share, std::size_t reservedBuilds)
    {
        m_trials.time(recipes, *m_best, share, reservedBuilds);
        for (const Recipe& recipe : recipes) {
            const TimedRewrite* timed = m_trials.find(recipe);
            if (timed != nullptr && timed->failure.empty() && timed->ms * leastStep < m_best->ms)
                m_best = timed;
        }
    }

    const RecipeCandidates& m_candidates;
    RewriteTrials& m_trials;
    const TimedRewrite* m_best;
};

/// The empty one where it is refused now.
Recipe knownRecipe(RewriteExecutor& executor, const std::string& text)
{
    try {
        const Recipe recipe = parseRecipe(text);
        if (recipe != Recipe())
            executor.kernelFor(toString(recipe));
        return recipe;
    } catch (const Error&) {
        return {};
    }
}

/// What the findings about the original launch say to try. A search on a GPU has made their trace already.
std::vector<Recipe> advisedRecipes(const TuningUnit& unit, const Run& run, const std::stop_token& stop)
{
    RunInfo info = run.info;
    info.target.problem = unit.problem;
    const Explanation explanation = RunExplainer(info).explain(info.origin, 0, stop);
    std::vector<Recipe> recipes;
    for (const KernelFinding& finding : explanation.findings) {
        if (!finding.rewrite.empty())
            recipes.push_back(parseRecipe(finding.rewrite));
    }
    return recipes;
}

} // namespace

RewriteStep::RewriteStep(const TuningUnit& unit, const TuneOptions& options, const Row* row)
    : m_unit(unit), m_options(options), m_known(row != nullptr && row->rewrite ? row->rewrite->recipe : "")
{
}

void RewriteStep::prepare(RunInfo& info, const std::stop_token& stop) const
{
    if (isForced()) {
        RewritableStage(m_unit, info.baseline.parameters, m_options.rewrite, stop)
            .rewrite(parseRecipe(m_options.rewrite.recipe));
        info.budget = {.maxConfigs = 1};
    } else if (isWanted() && !m_unit.isJoint()) {
        for (const RewriteKind kind : m_options.rewrite.kinds)
            info.setupHash = contentHash(info.setupHash + toString(kind));
        Budget& budget = info.budget;
        if (budget == Budget() && info.mode == Mode::Auto && m_unit.ownParameters() == slots::none)
            budget.maxSeconds = 2 * usualRewriteSeconds(info.device, 0);
        for (std::optional<std::uint64_t>* count : {&budget.maxLaunches, &budget.maxConfigs}) {
            if (*count)
                *count = (**count + 2) / 3;
        }
        if (budget.maxSeconds)
            *budget.maxSeconds /= 4;
    }
}

void RewriteStep::search(Run& run, RunnerClient& runner, Journal* journal, RunObserver& observer,
                         const std::stop_token& stop) const
{
    Result& result = *run.result;
    if (!isWanted() || result.rewrite || result.stopped || result.verdict == Verdict::Failed ||
        result.reason == Reason::SizesDisagree || !run.find(result.best))
        return;
    if (m_unit.isJoint()) {
        result.checksNotMade.emplace_back(
            "No rewrites were tried: they are searched stage by stage (--pipeline stages).");
        return;
    }
    const auto outcome = std::make_shared<RewriteOutcome>();
    outcome->speedupOfSize = result.speedup;
    try {
        const std::vector<Measurement> measurements = rewrite(run, runner, *outcome, observer, stop);
        result.rewrite = outcome;
        // Only now, so that a search that is cut short leaves the original's to be resumed.
        if (journal != nullptr) {
            journal->begin(run.info, true);
            for (const Measurement& measurement : measurements)
                journal->append(measurement);
            journal->end(result);
        }
    } catch (const AnalyserError& error) {
        result.checksNotMade.push_back(formatText("No rewrites were tried: {}.", error.what()));
    } catch (const Stopped&) {
        result.stopped = true;
    }
}

std::vector<Measurement> RewriteStep::rewrite(Run& run, RunnerClient& runner, RewriteOutcome& outcome,
                                              RunObserver& observer, const std::stop_token& stop) const
{
    RewriteExecutor executor(runner, {m_unit, run.result->best.parameters, m_options.rewrite, stop}, run.result->best,
                             m_options.rewrite.exact, m_options.timeoutSeconds);
    const RewritableStage& stage = executor.stage();
    outcome.dependsOnGroup = stage.kernel().facts.dependsOnGroup();
    const bool keepsSize = outcome.dependsOnGroup || m_options.keepLocalSize || !stage.spec().isFree();
    RewriteTrials trials(executor, run, m_options.budget, m_clock.seconds(), keepsSize, observer, stop);
    const bool takesAdvice = !isForced() && !keepsSize && m_unit.device.type != "CPU";
    const RecipeCandidates candidates(stage.kernel(), stage.launch(), m_unit.device, m_options.rewrite.kinds,
                                      takesAdvice ? advisedRecipes(m_unit, run, stop) : std::vector<Recipe>());
    for (const RewriteRefused& refusal : candidates.refusals())
        outcome.refusals.push_back({refusal.kind, refusal.place.file, refusal.place.line, refusal.reason});
    RewriteSearch stages(candidates, trials);

    const TimedRewrite* winner = nullptr;
    if (isForced()) {
        const Recipe recipe = parseRecipe(m_options.rewrite.recipe);
        trials.time({recipe}, *trials.find({}), 1, 0);
        winner = trials.find(recipe);
    } else {
        stages.explore(knownRecipe(executor, m_known));
        winner = stages.prune(outcome.contributions);
        if (winner->recipe != Recipe())
            trials.searchSizes(winner->recipe);
    }
    const std::string failure = confirmRewrite(*winner, isForced(), executor, trials, *run.result, outcome, stop);
    if (isForced() && !failure.empty())
        throw Error(formatText("{} with {} fails its check against the original kernel ({})", run.info.kernel,
                               m_options.rewrite.recipe, failure));
    for (const TimedRewrite& timed : trials.all()) {
        if (timed.recipe != Recipe())
            outcome.attempts.push_back({toString(timed.recipe), timed.configuration.lws, timed.ms,
                                        &timed == winner ? failure : timed.failure});
    }
    if (!outcome.winner)
        outcome.contributions.clear();
    run.result->seconds = trials.seconds();
    return trials.measurements();
}

} // namespace ndtune
