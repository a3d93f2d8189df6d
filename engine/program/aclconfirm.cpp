#include "engine/program/aclconfirm.h"

#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/capture/comparedtime.h"
#include "engine/measure/statistics.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Each size has already won in a replay. So the program gets two pairs of runs, up to four while gains
/// that matter are unconfirmed, and further ones only in spare time.
constexpr std::size_t fewestAclPairs = 2;
constexpr std::size_t undecidedAclPairs = 4;
constexpr std::size_t mostAclPairs = 16;
/// Of the program's device time.
constexpr double gainWorthMorePairs = 0.02;

void reject(const AclProposal& proposal, KernelOutcome outcome, const std::string& why)
{
    KernelReport& report = *proposal.report;
    report.outcome = outcome;
    report.detail = aclSettingsText(proposal.row) + " " + why;
    report.afterMs = report.beforeMs;
}

/// The faster half of the runs, and at least two. Whatever else the machine does only adds time, so these tell most.
std::vector<double> fasterRuns(std::vector<double> ms)
{
    std::ranges::sort(ms);
    ms.resize(std::min(ms.size(), std::max(fewestAclPairs, ms.size() / 2)));
    return ms;
}

double speedupInFasterRuns(const ComparedTime& time)
{
    const double withMs = mean(fasterRuns(time.withMs));
    return withMs > 0 ? mean(fasterRuns(time.withoutMs)) / withMs : 1;
}

/// The size has already won a replay, so where the runs are too few for a test it will do that each of the faster runs
/// beats its counterpart.
bool isConfirmed(const ComparedTime& row, const ComparedTime& program)
{
    if (speedupInFasterRuns(row) <= 1 || row.verdict == TimeVerdict::Slower || program.verdict == TimeVerdict::Slower)
        return false;
    return showsGain(row) || showsGain(program) ||
           std::ranges::equal(fasterRuns(row.withMs), fasterRuns(row.withoutMs), std::less());
}

} // namespace

Table withProposals(Table table, const std::vector<AclProposal>& proposals)
{
    for (const AclProposal& proposal : proposals)
        table.put(proposal.row);
    return table;
}

AclConfirmation::AclConfirmation(const AclProgram& program, const AclLinks& linked, const OptimizeOptions& options,
                                 OutputCheck& output, OptimizeObserver& observer, std::stop_token stop)
    : m_program(program), m_linked(linked), m_options(options), m_output(output), m_observer(observer),
      m_stop(std::move(stop))
{
}

ObservedRun AclConfirmation::runOnce(const Table& table, bool isChanged, std::map<std::string, double>& rowMs)
{
    m_observer.stepped({OptimizeStep::Confirm, ++m_runCount});
    ListedRun run = m_program.run(table, {}, m_options.checkFiles, m_stop);
    const auto launches = matchLaunches(m_linked.first, run);
    for (std::size_t index = 0; index < launches.size(); ++index) {
        const std::string& key = m_linked.keys[index];
        if (key.empty() || launches[index] == nullptr)
            continue;
        rowMs[key] += launches[index]->deviceMs;
        if (isChanged && launches[index]->lws != table.find(key, "")->lws)
            m_dropped.insert(key);
    }
    return std::move(static_cast<ObservedRun&>(run));
}

PairedRuns AclConfirmation::runsWith(const std::vector<AclProposal>& proposals)
{
    m_dropped.clear();
    const auto run = [this, changed = withProposals(m_linked.table, proposals)](bool isChanged,
                                                                                std::map<std::string, double>& rowMs) {
        return runOnce(isChanged ? changed : m_linked.table, isChanged, rowMs);
    };
    return {{.run = run}, m_output, m_stop};
}

bool AclConfirmation::needsAnotherPair(const PairedRuns& runs, const std::vector<AclProposal>& proposals,
                                       bool hasSpareTime) const
{
    if (m_options.runs || runs.pairs() < fewestAclPairs)
        return runs.pairs() < m_options.runs.value_or(fewestAclPairs);
    const ComparedTime program = runs.comparison().device;
    double unconfirmedGain = 0;
    bool isClear = program.verdict != TimeVerdict::NoGain;
    for (const AclProposal& proposal : proposals) {
        const ComparedTime row = runs.groupTime(proposal.row.key);
        if (const KernelReport& expected = *proposal.report; !isConfirmed(row, program) && expected.beforeMs > 0)
            unconfirmedGain += expected.share * (1 - expected.afterMs / expected.beforeMs);
        isClear = isClear && row.verdict != TimeVerdict::NoGain;
    }
    return (unconfirmedGain > gainWorthMorePairs && runs.pairs() < undecidedAclPairs) ||
           (!isClear && hasSpareTime && runs.pairs() < mostAclPairs);
}

/// What the new table did to the program in the runs so far, as a clause.
std::optional<std::string> AclConfirmation::faultIn(PairedRuns& runs) const
{
    // The program may differ from itself in a place where it has not yet been seen to.
    if (m_output.difference() && runs.comparison().failure.empty())
        runs.warmUp(false);
    if (runs.failedWithTable())
        return formatText("made the program fail with status {}", runs.comparison().status);
    if (const auto difference = m_output.difference())
        return "changed the output (" + *difference + ")";
    return std::nullopt;
}

void AclConfirmation::dropFaulty(std::vector<AclProposal>& proposals, const std::string& fault)
{
    const bool isAlone = proposals.size() == 1;
    const auto isFaulty = [&](const AclProposal& proposal) {
        PairedRuns runs = runsWith({proposal});
        runs.warmUp(true);
        const auto own = faultIn(runs);
        if (own)
            reject(proposal, KernelOutcome::ChangedOutput, *own);
        return own.has_value();
    };
    if (!isAlone && std::erase_if(proposals, isFaulty) > 0)
        return;
    // A fault that does not come again could be any row's.
    for (const AclProposal& proposal : proposals)
        reject(proposal, KernelOutcome::ChangedOutput, isAlone ? fault : "was in a table that " + fault);
    proposals.clear();
}

void AclConfirmation::dropSlow(std::vector<AclProposal>& proposals, const PairedRuns& runs) const
{
    const Comparison comparison = runs.comparison();
    std::erase_if(proposals, [&](const AclProposal& proposal) {
        const ComparedTime time = runs.groupTime(proposal.row.key);
        if (m_dropped.contains(proposal.row.key)) {
            reject(proposal, KernelOutcome::NotConfirmed, "did not reach all of the row's launches");
        } else if (!isConfirmed(time, comparison.device)) {
            reject(proposal, KernelOutcome::NotConfirmed, "won in the replay, but not in the program");
        } else {
            proposal.report->outcome = KernelOutcome::Faster;
            proposal.report->afterMs = proposal.report->beforeMs / speedupInFasterRuns(time);
        }
        return proposal.report->outcome != KernelOutcome::Faster;
    });
}

Comparison AclConfirmation::confirm(std::vector<AclProposal>& proposals, double spareSeconds)
{
    const Stopwatch watch;
    for (;;) {
        // The table stays as it is, so there is nothing to compare unless runs were asked for.
        if (proposals.empty() && !m_options.runs) {
            Comparison unchanged{.sameOutput = true};
            unchanged.device.verdict = unchanged.wall.verdict = TimeVerdict::NoGain;
            return unchanged;
        }
        PairedRuns runs = runsWith(proposals);
        std::optional<std::string> fault;
        bool going = true;
        for (; going && !fault && needsAnotherPair(runs, proposals, watch.seconds() < spareSeconds);
             fault = faultIn(runs))
            going = runs.addPair();
        Comparison comparison = runs.comparison();
        if (comparison.stopped || (!comparison.failure.empty() && !runs.failedWithTable()) || proposals.empty())
            return comparison;
        if (fault) {
            dropFaulty(proposals, *fault);
            continue;
        }
        // A size that goes was no faster, so the table that is left is at least as fast as the one that was measured.
        dropSlow(proposals, runs);
        if (proposals.empty())
            comparison.device.verdict = comparison.wall.verdict = TimeVerdict::NoGain;
        return comparison;
    }
}

} // namespace ndtune
