#pragma once

#include "engine/program/optimizereport.h"
#include "engine/session/session.h"

namespace ndtune {

/// A row of an ACL table, with the distinct launches that take their size from it.
struct AclRowWork {
    struct Launch {
        CapturedLaunch launch; ///< its count and time are those of all of the row's launches like it
        std::uint64_t occurrence =
            0; ///< how many launches with its key, of other rows too, came before the row's first
    };
    Row row;
    std::vector<Launch> launches; ///< the longest first
};

struct AclRowChoice {
    KernelOutcome outcome = KernelOutcome::NoGain; ///< Pending where a size won
    Size3 lws = driverChoice;
    double speedup = 1; ///< over all of the row's launches, in the replay
    std::string detail;
    std::uint64_t searches = 0;
};

/// Searches on the row's longest launch, and takes the size that is best over all of its launches, gives the right
/// output in each, and that ACL would not drop in any. Throws Stopped or Error.
AclRowChoice chooseRowSize(const AclRowWork& work, Session& session, const TuneOptions& options,
                           const std::stop_token& stop);

} // namespace ndtune
