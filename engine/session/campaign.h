#pragma once

#include "engine/session/session.h"

namespace ndtune {

/// Many targets, tuned on one runner or shared among several, into one table.
struct Campaign {
    std::vector<TargetRequest> targets;
    std::vector<DeviceChoice> devices; ///< at least one
    TuneOptions options;               ///< the second device's journal gets ".2" appended, and so on
    std::string table;                 ///< a path, or empty; each row is on the disk as soon as it is found
};

struct CampaignResult {
    std::vector<Run> runs; ///< in the order of the targets
    /// What ended the work early. The runs before it stand.
    std::exception_ptr error;
};

/// Each target stays on one device. When a device is lost, the others take over its work. The observer is called by
/// one thread at a time; with several devices, their searches interleave.
CampaignResult runCampaign(const Campaign& campaign, RunObserver& observer, const std::stop_token& stop);

} // namespace ndtune
