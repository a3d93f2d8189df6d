#include "engine/program/confirmation.h"

#include "engine/base/format.h"
#include "engine/capture/comparedtime.h"
#include "engine/table/tablefile.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::size_t fewestPairs = 3;
constexpr std::size_t usualPairs = 6;
constexpr std::size_t mostPairs = 24;
/// However slow the program, a kernel that seems to gain gets this many before it is dropped.
constexpr std::size_t undecidedPairs = 5;
/// A quick program gets its usual pairs within this time in each round.
constexpr double usualPairsSeconds = 5;
/// It gets more while a kernel is undecided, within this time for all rounds together.
constexpr double mostPairsSeconds = 18;
/// A kernel is decided once it is clear that it gains less than this.
constexpr double negligibleSpeedup = 1.01;

std::string whyRowsUnused(const Capture& applied, const std::string& kernel)
{
    for (const CapturedLaunch& launch : applied.launches) {
        if (launch.use == RowUse::Refused && kernelIdOf(launch) == kernel)
            return ": " + launch.whyRefused;
    }
    return {};
}

} // namespace

Confirmation::Confirmation(ProgramJob& job, Table table, std::string trialPath, std::vector<KernelTrial>& kernels)
    : m_job(job), m_table(std::move(table)), m_trialPath(std::move(trialPath)), m_kernels(kernels)
{
}

PairedRuns Confirmation::runsWith(const Kernels& kernels)
{
    Table table = m_table;
    for (const KernelTrial& kernel : m_kernels) {
        if (std::ranges::count(kernels, &kernel) != 0)
            kernel.applyTo(table);
        else
            kernel.removeFrom(table);
    }
    saveTable(m_trialPath, table);
    return {{.without = m_job.command,
             .with = m_job.command,
             .table = m_trialPath,
             .checkFiles = m_job.options.checkFiles,
             .groupOf = kernelIdOf,
             .maxSizes = ProgramJob::listedSizes,
             .beforeRun = [this] { m_job.observer.stepped({OptimizeStep::Confirm, ++m_runCount}); }},
            m_job.output,
            m_job.stop};
}

bool Confirmation::needsAnotherPair(const PairedRuns& runs, double seconds) const
{
    if (m_job.options.runs)
        return runs.pairs() < *m_job.options.runs;
    if (std::ranges::none_of(m_kernels, &KernelTrial::hasRows))
        return runs.pairs() < 2;
    if (runs.pairs() < fewestPairs || (runs.pairs() < usualPairs && seconds < usualPairsSeconds))
        return true;
    const bool hasTime = m_watch.seconds() < mostPairsSeconds;
    const auto isUndecided = [&](const KernelTrial& kernel) {
        const ComparedTime time = runs.groupTime(kernel.id());
        return kernel.isOpen() && runs.isChanged(kernel.id()) && !showsGain(time) &&
               (hasTime ? time.speedupInterval[1] : time.speedup) > negligibleSpeedup;
    };
    return runs.pairs() < (hasTime ? mostPairs : undecidedPairs) && std::ranges::any_of(m_kernels, isUndecided);
}

/// What the table did to the program in the runs so far, as a clause.
std::optional<std::string> Confirmation::faultIn(PairedRuns& runs)
{
    // The program may differ from itself in a place where it has not yet been seen to.
    if (m_job.output.difference() && runs.comparison().failure.empty())
        runs.warmUp(false);
    const Comparison state = runs.comparison();
    if (state.stopped)
        throw Stopped();
    if (!state.failure.empty() && !runs.failedWithTable())
        throw ProgramFailed(state.failure, state.status, state.lastOutput);
    if (!state.failure.empty())
        return formatText("made the program fail with status {}", state.status);
    if (!state.outputDifference.empty())
        return "changed the output (" + state.outputDifference + ")";
    return std::nullopt;
}

/// Halves the suspects until it has the kernels whose rows spoil the program. Returns whether it found any.
bool Confirmation::dropFaulty(const Kernels& suspects)
{
    PairedRuns runs = runsWith(suspects);
    runs.warmUp(true);
    const auto fault = faultIn(runs);
    if (!fault)
        return false;
    if (suspects.size() > 1) {
        const auto middle = suspects.begin() + std::ssize(suspects) / 2;
        const bool inFirst = dropFaulty({suspects.begin(), middle});
        if (dropFaulty({middle, suspects.end()}) || inFirst)
            return true;
    }
    for (KernelTrial* kernel : suspects)
        kernel->drop(KernelOutcome::ChangedOutput, *fault);
    return true;
}

bool Confirmation::dropSlow(const PairedRuns& runs)
{
    const Comparison comparison = runs.comparison();
    bool dropped = false;
    KernelTrial* leastGain = nullptr;
    const auto savedMs = [&](const KernelTrial& kernel) {
        const ComparedTime time = runs.groupTime(kernel.id());
        return time.withoutMeanMs - time.withMeanMs;
    };
    for (KernelTrial& kernel : m_kernels) {
        const bool isChanged = runs.isChanged(kernel.id());
        if (!kernel.judge(runs.groupTime(kernel.id()), isChanged, whyRowsUnused(comparison.applied, kernel.id())))
            dropped = true;
        else if (isChanged && kernel.hasRows() && (leastGain == nullptr || savedMs(kernel) < savedMs(*leastGain)))
            leastGain = &kernel;
    }
    // One kernel's size can slow the next, through what it leaves in the caches.
    if (dropped || leastGain == nullptr || comparison.device.verdict != TimeVerdict::Slower)
        return dropped;
    leastGain->drop(KernelOutcome::NotConfirmed, "made the whole program slower");
    return true;
}

Comparison Confirmation::run(const std::function<void()>& updated)
{
    Kernels all;
    for (KernelTrial& kernel : m_kernels)
        all.push_back(&kernel);
    for (;; updated()) {
        PairedRuns runs = runsWith(all);
        if (std::ranges::any_of(m_kernels, &KernelTrial::hasRows))
            runs.warmUp(true);
        auto fault = faultIn(runs);
        for (const Stopwatch watch; !fault && needsAnotherPair(runs, watch.seconds()); fault = faultIn(runs))
            runs.addPair();
        if (!fault) {
            if (dropSlow(runs))
                continue;
            return runs.comparison();
        }
        Kernels suspects = all;
        std::erase_if(suspects, [](const KernelTrial* kernel) { return !kernel->hasRows(); });
        // With no row of ours left, the program has only shown that it varies.
        if (suspects.empty())
            return runs.comparison();
        // A fault that does not come again could be any row's.
        if (!dropFaulty(suspects) && !dropFaulty(suspects)) {
            for (KernelTrial* kernel : suspects)
                kernel->drop(KernelOutcome::ChangedOutput, "was in a table that once " + *fault);
        }
    }
}

} // namespace ndtune
