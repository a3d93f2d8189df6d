#include "engine/program/kerneltuner.h"

#include "engine/base/format.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/capture/kernelpatterns.h"
#include "engine/capture/summary.h"
#include "engine/program/generalise.h"
#include "engine/session/rows.h"

#include <algorithm>
#include <memory>

namespace ndtune {

namespace {

/// A candidate may take this many times as long as the program's launch, and at least as long as a compiler may need.
constexpr double timeoutFactor = 4;
constexpr double shortestTimeoutSeconds = 10;
/// A size that no search has confirmed needs this gain to be worth the program's runs.
constexpr double leastFallbackSpeedup = 1.05;

std::string firstLineOf(const std::string& text)
{
    return text.substr(0, text.find('\n'));
}

/// The fastest verified configuration that has no rewrite.
const Trial* bestPlainTrial(const Run& run)
{
    const Trial* best = nullptr;
    for (const Trial& trial : run.trials()) {
        if (trial.status == Status::Ok && trial.verified && trial.configuration.parameters.empty() &&
            (best == nullptr || trial.medianMs() < best->medianMs()))
            best = &trial;
    }
    return best;
}

std::string changeOf(const Row& row, const Size3& ownLws, unsigned dimensions)
{
    const std::string size = sizeText(row.lws, dimensions);
    if (row.rewrite)
        return row.rewrite->recipe + (row.lws == ownLws ? "" : ", at " + size);
    if (row.lws == ownLws)
        return row.wbsm == 0 ? "" : formatText("batch size modifier {}", row.wbsm);
    return size + " in place of " + (ownLws == driverChoice ? "the driver's choice" : sizeText(ownLws, dimensions));
}

using SampleResults = std::vector<std::pair<const KernelSample*, SampleResult>>;

/// Nothing where it would change no launch.
std::optional<Proposal> proposalOf(const SampleResults& results, bool withRewrites, double kernelMs)
{
    Proposal proposal{.expectedMs = kernelMs};
    std::vector<std::string> changes;
    for (const auto& [sample, result] : results) {
        const auto& tuned = withRewrites || !result.best || !result.best->row.rewrite ? result.best : result.sizeOnly;
        if (!tuned)
            continue;
        proposal.rows.push_back(tuned->row);
        proposal.expectedMs -= sample->coveredMs * (1 - 1 / tuned->speedup);
        if (!tuned->change.empty() && std::ranges::count(changes, tuned->change) == 0)
            changes.push_back(tuned->change);
    }
    if (changes.empty())
        return std::nullopt;
    proposal.change =
        changes.front() + (changes.size() == 1 ? "" : formatText(", and {} more by size", changes.size() - 1));
    return proposal;
}

} // namespace

KernelTuner::KernelTuner(const ProgramJob& job, const WorkFolder& folder, Session& session, const SampledKernel& kernel)
    : m_job(job), m_folder(folder), m_session(session), m_kernel(kernel)
{
    const LaunchSample& first = kernel.samples.front().copy;
    m_freedom = kernelFreedom({first.problemPath}, 0, session.device(job.stop), job.stop);
    const bool mayOverride = m_freedom.ignoresGroup || matchesAnyPattern(job.options.overrides, kernel.profile->name);
    m_keepsLocalSize = m_freedom.requiresSize || (first.lws != driverChoice && !mayOverride);
    if (m_freedom.isAnalysed)
        m_rewrites = parseRewriteKinds(job.options.rewrites);
    // The samples need not show the launches in which buffers overlap.
    if (!kernel.profile->arguments.overlapping.empty())
        std::erase(m_rewrites, RewriteKind::NoAlias);
    if (!kernel.profile->arguments.known)
        std::erase(m_rewrites, RewriteKind::Constants);
}

std::optional<std::string> KernelTuner::whyOutOfReach() const
{
    if (!m_keepsLocalSize || !m_rewrites.empty())
        return std::nullopt;
    return m_freedom.why + (m_freedom.requiresSize ? "" : ", so the program's size stays; see --override");
}

TuneOptions KernelTuner::searchOptions(const KernelSample& sample) const
{
    const auto& varying = m_kernel.profile->arguments.varyingScalars;
    TuneOptions options;
    options.timeoutSeconds =
        m_job.options.timeoutSeconds.value_or(std::max(shortestTimeoutSeconds, timeoutFactor * sample.launchMs / 1000));
    options.seed = m_job.options.seed;
    options.rewrite = {m_rewrites, true, {varying.begin(), varying.end()}};
    options.keepLocalSize = m_keepsLocalSize;
    return options;
}

std::optional<TunedRow> KernelTuner::checkedRow(const Run& run, const Configuration& configuration,
                                                const KernelSample& sample)
{
    const KernelProfile& profile = *m_kernel.profile;
    const Size3& ownLws = sample.copy.lws;
    TunedRow tuned{rowsOf(run, configuration).at(0)};
    Row& row = tuned.row;
    tuned.change = changeOf(row, ownLws, profile.launches.front().dimensions);
    tuned.speedup = tuned.change.empty() ? 1 : row.baselineMs / row.timeMs;
    row.overridesProgram = ownLws != driverChoice && !m_keepsLocalSize && !tuned.change.empty();

    const WinnerCheck winner{m_session, run, configuration, searchOptions(sample).timeoutSeconds, m_job.stop};
    for (const KernelSample& other : m_kernel.samples) {
        if (other.checksOnly && other.copy.gws == sample.copy.gws &&
            winner.on({other.copy.problemPath}, configuration.lws) == CheckResult::Wrong)
            return std::nullopt;
    }
    // A rewrite at the program's own local size holds wherever the program gives that size again.
    if (!m_freedom.ignoresGroup && !(m_keepsLocalSize && row.rewrite))
        return tuned;
    SizeRule seen{profile.keys, profile.minGws, profile.maxGws};
    // The profile has only the first of each group of similar sizes.
    for (std::size_t axis = 0; axis < 3 && seen.minGws != seen.maxGws; ++axis) {
        seen.minGws[axis] = (profile.minGws[axis] + 1) / 2;
        seen.maxGws[axis] = profile.maxGws[axis] == 1 ? 1 : 2 * profile.maxGws[axis];
    }
    if (const auto rule = winner.ruleOfCapturedRow(row, seen))
        row.rule = std::make_shared<const SizeRule>(*rule);
    return tuned;
}

SampleResult KernelTuner::resultOf(const Run& run, const KernelSample& sample)
{
    const Result& result = *run.result;
    if (result.verdict == Verdict::Failed)
        return {KernelOutcome::OutOfReach, "its replay failed: " + firstLineOf(result.failure)};
    if (result.verdict == Verdict::Inconclusive)
        return {KernelOutcome::Inconclusive, firstLineOf(result.advice)};
    SampleResult found{.best = checkedRow(run, result.best, sample)};
    if (!found.best)
        return {KernelOutcome::NoGain, "its winner gave wrong output with other arguments"};
    if (result.verdict != Verdict::Faster) {
        found.reason =
            !m_keepsLocalSize ? "nothing beat the program's own launch" : "no rewrite helped, and " + m_freedom.why;
        return found;
    }
    found.outcome = KernelOutcome::Pending;
    if (const Trial* plain = bestPlainTrial(run); found.best->row.rewrite && m_freedom.ignoresGroup &&
                                                  plain != nullptr &&
                                                  plain->medianMs() * leastFallbackSpeedup < result.baselineMs)
        found.sizeOnly = checkedRow(run, plain->configuration, sample);
    return found;
}

TunedKernel KernelTuner::tune(SearchBudget& budget, const std::function<void(OptimizeStep)>& announce)
{
    TunedKernel tuned{.outcome = KernelOutcome::Skipped, .reason = "no time was left; raise --max-seconds"};
    SampleResults results;
    for (const KernelSample& sample : m_kernel.samples) {
        const std::string name = m_kernel.profile->id + " " + toString(sample.copy.gws) + toString(sample.copy.lws);
        const auto seconds = sample.checksOnly ? std::nullopt : budget.take(sample);
        std::optional<SampleResult> result = sample.checksOnly ? std::nullopt : m_folder.savedResult(name);
        if (!result && seconds) {
            announce(OptimizeStep::Tune);
            const Stopwatch watch;
            TuneOptions options = searchOptions(sample);
            options.budget.maxSeconds = seconds;
            options.journal = m_folder.journalPath(name);
            const std::vector<Run> runs = m_session.tune({sample.copy.problemPath}, options, nullptr, m_job.stop);
            if (m_job.stop.stop_requested())
                throw Stopped();
            announce(OptimizeStep::Generalise);
            result = resultOf(runs.at(0), sample);
            result->seconds = watch.seconds();
            m_folder.saveResult(name, *result);
        }
        if (!result)
            continue;
        budget.spend(result->seconds);
        if (results.empty()) {
            tuned.outcome = result->outcome;
            tuned.reason = result->reason;
        }
        results.emplace_back(&sample, std::move(*result));
    }
    for (const bool withRewrites : {true, false}) {
        const auto proposal = proposalOf(results, withRewrites, m_kernel.profile->deviceMs);
        if (proposal && (tuned.proposals.empty() || tuned.proposals.back().rows != proposal->rows))
            tuned.proposals.push_back(*proposal);
    }
    return tuned;
}

} // namespace ndtune
