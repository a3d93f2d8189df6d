#pragma once

#include "engine/program/aclconfirm.h"

#include <map>
#include <string>
#include <vector>

namespace ndtune {

/// The searches of one `optimize --acl-table`: which rows get one, and with what budget.
class AclSearches {
public:
    /// `report` has a kernel for each of `rows`, in their order, and gets what comes of each. With `keys`, those rows
    /// are searched whatever their share. All of these must outlive it.
    AclSearches(std::vector<AclRowWork>& rows, OptimizeReport& report, const OptimizeOptions& options,
                const std::vector<std::string>& keys);

    /// The rows that may be searched, so their launches must be copied.
    const std::vector<AclRowWork*>& candidates() const { return m_candidates; }

    /// Searches that the journal holds are not made again. Throws Stopped or Error.
    std::vector<AclProposal> run(const TableFormat& format, const std::string& journal, OptimizeObserver& observer,
                                 const std::stop_token& stop);

private:
    KernelReport& reportOf(const AclRowWork& work) const;
    TuneOptions tuneOptions(const AclRowWork& work) const;

    std::vector<AclRowWork>& m_rows;
    OptimizeReport& m_report;
    const OptimizeOptions& m_options;
    bool m_areRowsNamed;
    double m_rowsMs = 0; ///< of all the rows' launches
    std::vector<AclRowWork*> m_candidates;
};

} // namespace ndtune
