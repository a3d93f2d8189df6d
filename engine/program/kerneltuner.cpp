#include "engine/program/kerneltuner.h"

#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/capture/kernelpatterns.h"
#include "engine/program/samplerows.h"
#include "engine/session/loading.h"

#include <algorithm>

namespace ndtune {

namespace {

/// A candidate may take this many times as long as the program's launch, and at least as long as a compiler may need.
constexpr double timeoutFactor = 4;
constexpr double shortestTimeoutSeconds = 10;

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
        for (const auto& other : {result.anyArguments, result.anySize}) {
            if (withRewrites && other)
                proposal.rows.push_back(other->row);
        }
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

std::optional<SampleResult> KernelTuner::tuneSample(const KernelSample& sample, SearchBudget& budget,
                                                    const std::function<void(OptimizeStep)>& announce)
{
    const std::string name = formatText("{} {} {} {}", m_kernel.profile->id, toString(sample.copy.gws),
                                        toString(sample.copy.lws), sample.role == KernelSample::Role::Spare);
    const auto seconds = budget.take(sample);
    std::optional<SampleResult> result = m_folder.savedResult(name);
    if (!result && seconds) {
        announce(OptimizeStep::Tune);
        const Stopwatch watch;
        TuneOptions options = searchOptions(sample);
        options.budget.maxSeconds = seconds;
        options.journal = m_folder.journalPath();
        const std::vector<Run> runs =
            m_session.tune(withProblem({sample.copy.problemPath}), options, nullptr, m_job.stop);
        if (m_job.stop.stop_requested())
            throw Stopped();
        announce(OptimizeStep::Generalise);
        result = SampleRows{m_session, m_kernel, sample, m_freedom, options, runs.at(0), m_job.stop}.result();
        // Loading a problem and checking its winner can outlast the search, and must not starve the later ones.
        result->seconds = std::min(watch.seconds(), *seconds);
        m_folder.saveResult(name, *result);
    }
    if (result)
        budget.spend(result->seconds);
    return result;
}

TunedKernel KernelTuner::tune(SearchBudget& budget, const std::function<void(OptimizeStep)>& announce)
{
    TunedKernel tuned{.outcome = KernelOutcome::Skipped, .reason = "no time was left; raise --max-seconds"};
    SampleResults results;
    for (const KernelSample& sample : m_kernel.samples) {
        const bool isSpare = sample.role == KernelSample::Role::Spare;
        if (sample.role == KernelSample::Role::Check || (isSpare && tuned.outcome != KernelOutcome::Inconclusive))
            continue;
        auto result = tuneSample(sample, budget, announce);
        if (!result)
            continue;
        if (results.empty() || tuned.outcome == KernelOutcome::Inconclusive) {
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
