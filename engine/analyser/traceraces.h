#pragma once

#include "engine/analyser/tracelog.h"

namespace ndtune {

/// Two work-items touch one byte with no barrier between them, and one of them changes it.
struct Conflict {
    Hazard hazard;
    bool losesUpdate = false;            ///< both read the byte and then changed it, which is wrong in any order
    std::array<std::size_t, 2> groups{}; ///< in the log
};

/// One for each pair of sites. Atomics conflict with nothing but a plain store.
std::vector<Conflict> findConflicts(const TraceLog& log);

} // namespace ndtune
