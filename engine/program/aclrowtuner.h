#pragma once

#include "engine/program/optimizereport.h"
#include "engine/session/session.h"
#include "engine/table/format.h"

namespace ndtune {

/// A row of an ACL table, with the distinct launches that take their size from it.
struct AclRowWork {
    struct Launch {
        CapturedLaunch launch; ///< its count and time are those of all of the row's launches like it
        /// How many launches with its key, of other rows too, came before the row's first.
        std::uint64_t occurrence = 0;
    };
    Row row;
    std::vector<Launch> launches; ///< the longest first
};

struct AclRowChoice {
    KernelOutcome outcome = KernelOutcome::NoGain; ///< Pending where a size won
    Row row;                                       ///< with that size
    double speedup = 1;                            ///< over all of the row's launches, in the replay
    std::string detail;
    std::uint64_t searches = 0;
};

/// Searches on the row's longest launch, and takes the size that is best over all of its launches, gives the right
/// output in each, and that ACL would not drop in any. The batch size modifier is searched too, where the table's
/// format and the device have one. Throws Stopped or Error.
AclRowChoice chooseRowSize(const AclRowWork& work, const TableFormat& format, Session& session,
                           const TuneOptions& options, const std::stop_token& stop);

/// "64x4x1", "driver", or "64x4x1 wbsm=1".
std::string aclSettingsText(const Row& row);

} // namespace ndtune
