#include "engine/search/groupphysics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ndtune {

namespace {

/// About 150 clock cycles.
constexpr double usualDispatchMs = 8e-5;

double real(std::uint64_t number)
{
    return static_cast<double>(number);
}

/// How many doublings the value is short of the mark.
double shortOf(double value, double mark)
{
    return value < mark ? std::log2(mark / value) : 0;
}

} // namespace

bool isCpu(const DeviceInfo& device)
{
    return device.type.empty() ? device.maxGroupSize > 2048 : device.type == "CPU";
}

GroupPhysics::GroupPhysics(const RunInfo& info)
    : m_gws(volume(info.rules.gws) > 1 ? info.rules.gws : Size3{UINT16_MAX + 1, 1, 1}),
      m_units(real(std::max<std::uint64_t>(info.device.computeUnits, 1))),
      m_lanes(info.kernelInfo.preferredMultiple != 0 ? info.kernelInfo.preferredMultiple : 32),
      m_groupLimit(real(info.device.maxGroupSize != 0 ? info.device.maxGroupSize : 1024)), m_isCpu(isCpu(info.device)),
      m_dispatchMs(volume(info.rules.gws) > 1 && info.device.computeUnits != 0 ? usualDispatchMs : 0),
      m_fastestMs(HUGE_VAL)
{
}

void GroupPhysics::notice(const Size3& lws, double ms)
{
    m_fastestMs = std::min(m_fastestMs, ms);
    if (lws != driverChoice)
        m_dispatchMs = std::min(m_dispatchMs, ms / groupsPerUnit(lws));
}

double GroupPhysics::groupsPerUnit(const Size3& lws) const
{
    double groups = 1;
    for (std::size_t axis = 0; axis < 3; ++axis)
        groups *= std::ceil(real(m_gws[axis]) / real(lws[axis]));
    return groups / m_units;
}

Size3 GroupPhysics::usualSize() const
{
    const std::uint64_t x = std::min<std::uint64_t>(m_gws[0], 256);
    return {x, std::min(m_gws[1], 256 / x), 1};
}

double GroupPhysics::worstSlowdown(const Size3& lws) const
{
    const Losses all = losses(lws);
    return std::exp(std::max(all[0].amount, all[1].amount));
}

GroupPhysics::Losses GroupPhysics::losses(const Size3& lws) const
{
    const double items = real(volume(lws));
    const double lanes = real(m_lanes);
    const double groups = groupsPerUnit(lws);
    const double warps = std::ceil(items / lanes);
    const double gpu = m_isCpu ? 0 : 1;
    // Idle lanes and small groups cost nothing while the device has room to spare.
    const double crowding = std::min(1.0, groups * warps / 32.0);

    // Starting groups overlaps with running them, so the slower of the two sets the pace.
    const double starting = groups * m_dispatchMs / m_fastestMs;
    const double dispatch = std::log1p(std::pow(starting, 4)) / 4;
    const double idleLanes = gpu * crowding * std::log(warps * lanes / items);
    const double smallGroup = crowding * shortOf(items, 2.0 * lanes);
    const double largeGroup = gpu * std::pow(items / m_groupLimit, 2);
    // Neighbours in x are usually neighbours in memory.
    const double row = real(std::min(m_gws[0], m_lanes));
    const double narrow = crowding * shortOf(real(lws[0]), row);
    const double ragged = lws[0] >= m_gws[0] ? 0 : crowding * shortOf(real(std::gcd(lws[0], m_lanes)), lanes / 2) / 4;
    // The last round of groups leaves compute units idle, and partial groups leave work-items idle.
    const double lastRound = std::log(std::ceil(groups) / groups);
    const double overhang = std::log(groups * m_units * items / real(m_gws[0]) / real(m_gws[1]) / real(m_gws[2]));
    return {{{dispatch, 1.0, 0.3},
             {idleLanes, 0.3, 0.2},
             {smallGroup, 0.1, 0.1},
             {largeGroup, 0.08, 0.06},
             {narrow * narrow / 4, 0.08, 0.1},
             {ragged, 0.06, 0.04},
             {lastRound + std::max(overhang, 0.0), 0.45, 0.3},
             {std::log2(real(lws[2])) / 4, 0.02, 0.05}}};
}

} // namespace ndtune
