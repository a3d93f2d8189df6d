#pragma once

#include "engine/capture/pairedruns.h"
#include "engine/program/acllink.h"
#include "engine/program/aclrowtuner.h"
#include "engine/program/optimizeobserver.h"
#include "engine/program/optimizeoptions.h"

#include <map>
#include <set>

namespace ndtune {

/// A row's new size, to be tried in the program. `report` gets what came of it.
struct AclProposal {
    Row row;
    KernelReport* report = nullptr;
};

/// Runs the program with the old table and the new in turns. A size stays if ACL launches it, its launches are faster,
/// and the output is the same.
class AclConfirmation {
public:
    /// `output` holds a run with the old table. All of these must outlive it.
    AclConfirmation(const AclProgram& program, const AclLinks& linked, const OptimizeOptions& options,
                    OutputCheck& output, OptimizeObserver& observer, std::stop_token stop);

    /// Removes the proposals that fail. Where the program fails with the old table, or is stopped, the comparison says
    /// so. Runs that only narrow the result are made for up to `spareSeconds`.
    Comparison confirm(std::vector<AclProposal>& proposals, double spareSeconds);

private:
    PairedRuns runsWith(const std::vector<AclProposal>& proposals);
    ObservedRun runOnce(const Table& table, bool isChanged, std::map<std::string, double>& rowMs);
    bool needsAnotherPair(const PairedRuns& runs, const std::vector<AclProposal>& proposals, bool hasSpareTime) const;
    std::optional<std::string> faultIn(PairedRuns& runs) const;
    void dropFaulty(std::vector<AclProposal>& proposals, const std::string& fault);
    void dropSlow(std::vector<AclProposal>& proposals, const PairedRuns& runs) const;

    const AclProgram& m_program;
    const AclLinks& m_linked;
    const OptimizeOptions& m_options;
    OutputCheck& m_output;
    OptimizeObserver& m_observer;
    std::stop_token m_stop;
    std::set<std::string> m_dropped; ///< the keys of rows whose new size some launch did not get
    std::size_t m_runCount = 0;
};

/// The table with the proposals' sizes.
Table withProposals(Table table, const std::vector<AclProposal>& proposals);

} // namespace ndtune
