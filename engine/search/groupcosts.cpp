#include "engine/search/groupcosts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ndtune {

namespace {

// What most GPUs have. They stand in for properties that a device does not state.
constexpr std::uint64_t usualLanes = 32;
constexpr std::uint64_t usualGroupLimit = 1024;
constexpr std::uint64_t usualGroupSize = 256;
/// Large enough on every axis to leave no compute unit idle.
constexpr Size3 unknownGlobalSize{1U << 12U, 1U << 12U, 1U << 12U};
/// About 150 clock cycles.
constexpr double usualDispatchMs = 8e-5;
/// A compute unit holds this many groups, or two of the largest.
constexpr std::uint64_t maxResidentGroups = 32;
/// A compute unit issues this many warps side by side, so up to here idle lanes cost nothing.
constexpr double schedulersPerUnit = 4;
/// A group's place stays empty from its first warp's end until the next group has started.
constexpr double emptyPlaces = 0.4;
// In elements of four bytes.
constexpr std::uint64_t sectorLength = 8;
constexpr std::uint64_t lineLength = 32;

double real(std::uint64_t number)
{
    return static_cast<double>(number);
}

/// The blocks that runs of this length touch, over the fewest that could hold them. Runs start at multiples of `step`.
double blocksTouched(double length, std::uint64_t step, std::uint64_t block)
{
    return (length + real(block) - std::min(real(std::gcd(step, block)), length)) / length;
}

} // namespace

bool isCpu(const DeviceInfo& device)
{
    return device.type.empty() ? device.maxGroupSize > 2 * usualGroupLimit : device.type == "CPU";
}

GroupCosts::GroupCosts(const RunInfo& info)
    : m_gws(volume(info.rules.gws) > 1 ? info.rules.gws : unknownGlobalSize),
      m_units(real(std::max<std::uint64_t>(info.device.computeUnits, 1))),
      m_lanes(info.kernelInfo.preferredMultiple != 0 ? info.kernelInfo.preferredMultiple : usualLanes),
      m_groupLimit(info.device.maxGroupSize != 0 ? info.device.maxGroupSize : usualGroupLimit)
{
}

double GroupCosts::laneUse(const Size3& lws) const
{
    return real(volume(lws)) / real((volume(lws) + m_lanes - 1) / m_lanes * m_lanes);
}

Size3 GroupCosts::usualSize(const LaneOrder& order) const
{
    Size3 lws{1, 1, 1};
    for (const std::size_t axis : order) {
        std::uint64_t size = usualGroupSize / volume(lws);
        while (m_gws[axis] % size != 0)
            --size;
        lws[axis] = size;
    }
    return lws;
}

GroupCosts::Amounts GroupCosts::of(const Size3& lws, const LaneOrder& order) const
{
    if (volume(lws) == 0)
        return of(usualSize(order), order);
    const std::uint64_t items = volume(lws);
    const std::uint64_t warps = (items + m_lanes - 1) / m_lanes;
    double groups = 1 / m_units;
    double itemsPerUnit = 1 / m_units;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        groups *= std::ceil(real(m_gws[axis]) / real(lws[axis]));
        itemsPerUnit *= real(m_gws[axis]);
    }
    // This includes the idle work-items of partial groups.
    const double imbalance = std::ceil(groups) * real(items) / itemsPerUnit;
    const auto resident = std::clamp<std::uint64_t>(2 * m_groupLimit / (warps * m_lanes), 1, maxResidentGroups);

    Amounts amounts{};
    const auto set = [&amounts](std::size_t cost, double amount) { amounts.at(cost) = static_cast<float>(amount); };
    set(Dispatch, groups * usualDispatchMs);
    set(IdleLanes, std::max(std::ceil(groups) * real(warps), schedulersPerUnit) /
                       std::max(itemsPerUnit / real(m_lanes), schedulersPerUnit));
    set(Latency,
        std::max(groups / (real(resident) - emptyPlaces), 1.0) / std::max(itemsPerUnit / real(2 * m_groupLimit), 1.0));
    set(Imbalance, imbalance);
    set(Crowding, std::min(real(items) / real(2 * m_lanes), 1.0));
    set(LargeGroup, real(items) / real(m_groupLimit));
    std::uint64_t stride = 1;
    for (const std::size_t axis : order) {
        // A slab is one full extent along this axis and the axes before it. The ends of warps cut slabs into pieces,
        // and a piece holds one run for each place on the axes before.
        const std::uint64_t slab = stride * lws[axis];
        const double pieces = real(items / slab + warps - 1 - (items - 1) / std::lcm(slab, m_lanes));
        const double run = std::max(real(items) / pieces / real(stride), 1.0);
        const bool cutsEvenly = m_lanes % stride == 0 || m_lanes % slab == 0 || items <= m_lanes;
        const std::size_t first = costsPerAxis * axis;
        if (m_gws[axis] > 1) {
            set(first + WarpSectors, imbalance * blocksTouched(run, cutsEvenly ? lws[axis] : 1, sectorLength));
            set(first + WarpRuns, imbalance * real(std::min(m_lanes, m_gws[axis])) / run);
            set(first + GroupLines, blocksTouched(real(lws[axis]), lws[axis], lineLength));
        }
        stride = slab;
    }
    return amounts;
}

} // namespace ndtune
