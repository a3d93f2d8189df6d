#include "engine/program/aclconfirm.h"

#include "engine/base/format.h"
#include "engine/base/stopwatch.h"
#include "engine/capture/summary.h"

#include <algorithm>

namespace ndtune {

namespace {

/// ACL builds its kernels anew in each run, which takes seconds, and each size has already won in a replay. So the
/// program gets two pairs of runs, and more only while they are cheap.
constexpr std::size_t fewestAclPairs = 2;
constexpr std::size_t usualAclPairs = 5;
constexpr std::size_t mostAclPairs = 16;
constexpr double cheapAclSeconds = 8;

std::string launchName(const CapturedLaunch& launch, const Size3& lws)
{
    return launch.kernel + toString(launch.gws) + toString(lws);
}

void reject(const AclProposal& proposal, KernelOutcome outcome, const std::string& why)
{
    KernelReport& report = *proposal.report;
    report.outcome = outcome;
    report.detail = sizeText(proposal.lws, 3) + " " + why;
    report.afterMs = report.beforeMs;
}

bool wasLaunched(const AclProposal& proposal, const Capture& capture)
{
    return std::ranges::all_of(proposal.work->launches, [&](const AclRowWork::Launch& each) {
        return std::ranges::any_of(capture.launches, [&](const CapturedLaunch& launch) {
            return launch.kernel == each.launch.kernel && launch.gws == each.launch.gws && launch.lws == proposal.lws;
        });
    });
}

} // namespace

Table withProposals(Table table, const std::vector<AclProposal>& proposals)
{
    for (const AclProposal& proposal : proposals)
        table.put({proposal.work->row.key, proposal.lws, proposal.work->row.wbsm});
    return table;
}

AclConfirmation::AclConfirmation(const AclProgram& program, const Table& table, const OptimizeOptions& options,
                                 OutputCheck& output, OptimizeObserver& observer, std::stop_token stop)
    : m_program(program), m_table(table), m_options(options), m_output(output), m_observer(observer),
      m_stop(std::move(stop))
{
}

AclConfirmation::Groups AclConfirmation::groupsOf(const std::vector<AclProposal>& proposals)
{
    // Two rows can give one kernel the same sizes, and their launches are then timed together.
    Groups groups;
    for (const AclProposal& proposal : proposals) {
        const std::string& key = proposal.work->row.key;
        for (const auto& [launch, occurrence] : proposal.work->launches) {
            for (const Size3& lws : {launch.lws, proposal.lws}) {
                const std::string earlier = groups.try_emplace(launchName(launch, lws), key).first->second;
                for (auto& [name, group] : groups)
                    group = group == earlier ? key : group;
            }
        }
    }
    return groups;
}

PairedRuns AclConfirmation::runsWith(const std::vector<AclProposal>& proposals)
{
    m_groups = groupsOf(proposals);
    const auto groupOf = [this](const CapturedLaunch& launch) {
        const auto found = m_groups.find(launchName(launch, launch.lws));
        return found == m_groups.end() ? std::string() : found->second;
    };
    const auto beforeRun = [this, changed = withProposals(m_table, proposals)](bool withTable) {
        m_program.give(withTable ? changed : m_table);
        m_observer.stepped({OptimizeStep::Confirm, ++m_runCount});
    };
    return {{.without = m_program.command(),
             .with = m_program.command(),
             .checkFiles = m_options.checkFiles,
             .groupOf = groupOf,
             .beforeRun = beforeRun},
            m_output,
            m_stop};
}

bool AclConfirmation::needsAnotherPair(const PairedRuns& runs, const std::vector<AclProposal>& proposals,
                                       double seconds) const
{
    if (m_options.runs || runs.pairs() < fewestAclPairs)
        return runs.pairs() < m_options.runs.value_or(fewestAclPairs);
    const auto isUndecided = [&](const auto& entry) { return runs.groupTime(entry.second).verdict == "no_gain"; };
    return !proposals.empty() && seconds < cheapAclSeconds &&
           (runs.pairs() < usualAclPairs ||
            (runs.pairs() < mostAclPairs && std::ranges::any_of(m_groups, isUndecided)));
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
        const ComparedTime time =
            runs.groupTime(m_groups.at(launchName(proposal.work->launches.front().launch, proposal.lws)));
        if (!wasLaunched(proposal, comparison.applied)) {
            reject(proposal, KernelOutcome::NotConfirmed, "was not launched: ACL dropped it");
        } else if (time.speedup <= 1 || comparison.device.verdict == "slower") {
            reject(proposal, KernelOutcome::NotConfirmed, "won in the replay, but not in the program");
        } else {
            proposal.report->outcome = KernelOutcome::Faster;
            proposal.report->afterMs = proposal.report->beforeMs / time.speedup;
        }
        return proposal.report->outcome != KernelOutcome::Faster;
    });
}

Comparison AclConfirmation::confirm(std::vector<AclProposal>& proposals)
{
    for (;;) {
        PairedRuns runs = runsWith(proposals);
        std::optional<std::string> fault;
        bool going = true;
        for (const Stopwatch watch; going && !fault && needsAnotherPair(runs, proposals, watch.seconds());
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
            comparison.device.verdict = comparison.wall.verdict = "no_gain";
        return comparison;
    }
}

} // namespace ndtune
