#pragma once

#include "engine/explain/devicemodel.h"

namespace ndtune {

enum class OccupancyLimit { Unknown, WarpSlots, GroupSlots, Registers, LocalMemory };

/// "unknown", "warp_slots", "group_slots", "registers", "local_memory".
std::string toString(OccupancyLimit limit);

/// How a launch's groups fill a device. It needs nothing of the kernel's code.
struct LaunchShape {
    Size3 gws{};
    Size3 lws{};
    std::uint64_t localBytes = 0; ///< for each group
    double groups = 0;
    double idleLanes = 0; ///< the share of a group's warps, or a row's vectors on a CPU, that holds no work-item
    double groupsPerUnit = 0;
    double residentGroups = 1; ///< that a unit runs at once
    OccupancyLimit limit = OccupancyLimit::Unknown;
    double occupancy = 0; ///< the share of a unit's warp slots that those fill; 0 where the limit is unknown
    double waves = 0;     ///< how often the groups fill the device
    double tail = 0;      ///< the share of the units' time that is lost because the groups do not divide evenly
};

LaunchShape launchShape(const DeviceModel& device, const KernelInfo& kernel, const Size3& gws, const Size3& lws,
                        std::uint64_t localBytes);

} // namespace ndtune
