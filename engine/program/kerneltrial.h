#pragma once

#include "engine/program/profile.h"
#include "engine/program/proposal.h"
#include "engine/table/table.h"

#include <string>
#include <vector>

namespace ndtune {

/// The rows that are being tried for one kernel: its best proposal that is left, over the rows that the table had.
class KernelTrial {
public:
    /// The profile and the report must outlive this. A proposal that the table's own row beats is left out.
    KernelTrial(const KernelProfile& profile, KernelReport& report, std::vector<Proposal> proposals,
                const Table& table);

    const std::string& id() const { return m_profile->id; }
    bool hasRows() const { return !m_proposals.empty() || m_usesTableRows; }
    /// Whether it has new rows that have not yet been seen to help.
    bool isOpen() const { return !m_proposals.empty() && !m_isConfirmed; }

    /// Gives the table this kernel's rows as they stand.
    void applyTo(Table& table) const;
    void removeFrom(Table& table) const;

    /// Takes the kernel's time in the program. Returns false where its rows are dropped for it.
    bool judge(const ComparedTime& time, bool isChanged, const std::string& whyUnchanged);
    /// Moves on to the next proposal. With none left, takes the table's own rows out of use for this program.
    void drop(KernelOutcome outcome, const std::string& reason);

private:
    const KernelProfile* m_profile;
    KernelReport* m_report;
    std::vector<Proposal> m_proposals;
    std::vector<Row> m_tableRows;
    bool m_usesTableRows = false;
    bool m_tableRowsAreWrong = false; ///< they changed the output, so their rules hold nowhere
    bool m_isConfirmed = false;
    std::string m_whyDropped; ///< the latest proposal
};

} // namespace ndtune
