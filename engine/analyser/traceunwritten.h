#pragma once

#include "engine/analyser/tracelog.h"

namespace ndtune {

/// A read of local memory that no work-item of its group ever writes.
struct UnwrittenRead {
    Hazard hazard;
    Size3 group{};
};

/// The first of each site. Groups that were cut short are left out.
std::vector<UnwrittenRead> findUnwrittenReads(const TraceLog& log);

} // namespace ndtune
