#pragma once

#include "engine/analyser/tracecode.h"
#include "engine/analyser/tracelog.h"

#include <functional>
#include <span>

namespace ndtune {

/// What is left of one work-item's log.
struct LaneLog {
    std::span<const std::uint32_t> path;
    std::span<const LoggedAccess* const> accesses;
    bool endsEarly = false; ///< the work-item went on beyond the path
};

/// In instructions times lanes.
struct LaneTime {
    double all = 0;
    std::vector<double> waiting; ///< by the block whose branch parted the lanes

    double waitingShare() const;
};

/// Gets a site, and each lane's offset or idleLane.
using RequestHandler = std::function<void(std::uint32_t, std::span<const std::int64_t>)>;

/// Replays work-items as the lanes of a warp. Lanes that take different paths take turns, the earliest block first,
/// and so meet again after a branch or a loop.
void replayWarp(std::vector<LaneLog> lanes, const KernelCode& code, double weight, LaneTime& time,
                const RequestHandler& onRequest);

/// Each work-item's accesses in order.
std::vector<std::vector<const LoggedAccess*>> accessesByItem(const GroupLog& group);

} // namespace ndtune
