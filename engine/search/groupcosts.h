#pragma once

#include "engine/search/runinfo.h"

#include <array>

namespace ndtune {

/// By its type, or where that is unknown by a group limit that no GPU has.
bool isCpu(const DeviceInfo& device);

/// The order in which a group's work-items fill warps. Most devices go along x first.
using LaneOrder = std::array<std::size_t, 3>;
inline constexpr LaneOrder xFirst{0, 1, 2};

/// What a local size asks of a device, from the device's properties and the global size alone. How much each cost
/// matters depends on the kernel, and is for the measurements to say.
class GroupCosts {
public:
    enum Cost : std::size_t {
        Dispatch,   ///< milliseconds to start the groups of one compute unit, on a usual GPU
        IdleLanes,  ///< lanes issued for each work-item
        Latency,    ///< rounds of resident groups, over the fewest possible
        Imbalance,  ///< the busiest compute unit's groups, over the mean
        Crowding,   ///< rises to 1 at two warps: a few kernels run best with a few work-items to a compute unit
        LargeGroup, ///< the share of the largest group: a large group is slow to finish and to be replaced
        // Then three for each axis, in case a buffer is contiguous along it or does not depend on it. Each is 1 at
        // best.
        WarpSectors, ///< the 8-element sectors that a warp touches
        WarpRuns,    ///< the separate runs along the axis in a warp
        GroupLines,  ///< the 32-element cache lines that a group touches
    };
    static constexpr std::size_t costsPerAxis = 3;
    static constexpr std::size_t count = WarpSectors + 3 * costsPerAxis;
    using Amounts = std::array<float, count>;

    explicit GroupCosts(const RunInfo& info);

    /// `usualSize` stands in for the driver's choice.
    Amounts of(const Size3& lws, const LaneOrder& order = xFirst) const;
    /// The share of a group's lanes that hold a work-item.
    double laneUse(const Size3& lws) const;
    /// A size like those that drivers pick, to stand for their choice.
    Size3 usualSize(const LaneOrder& order = xFirst) const;

private:
    Size3 m_gws;
    double m_units;
    std::uint64_t m_lanes;
    std::uint64_t m_groupLimit;
};

} // namespace ndtune
