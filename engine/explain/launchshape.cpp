#include "engine/explain/launchshape.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ndtune {

namespace {

std::uint64_t piecesOf(std::uint64_t amount, std::uint64_t piece)
{
    return (amount + piece - 1) / piece;
}

/// NVIDIA gives a warp its registers in pieces of 256, out of one quarter of a unit's.
std::uint64_t warpsByRegisters(const DeviceModel& device, const KernelInfo& kernel)
{
    if (kernel.registers == 0 || device.registersPerUnit == 0)
        return kernel.warpsPerUnit;
    return device.registersPerUnit / 4 / (piecesOf(kernel.registers * device.warp.lanes, 256) * 256) * 4;
}

void addOccupancy(const DeviceModel& device, const KernelInfo& kernel, LaunchShape& shape)
{
    constexpr std::uint64_t usualWarpSlots = 32;
    constexpr std::uint64_t localPiece = 128;
    const std::uint64_t warps = piecesOf(volume(shape.lws), device.warp.lanes);
    std::uint64_t groups = (device.warpsPerUnit != 0 ? device.warpsPerUnit : usualWarpSlots) / warps;
    OccupancyLimit limit = OccupancyLimit::WarpSlots;
    const auto limitTo = [&](std::uint64_t available, std::uint64_t needed, OccupancyLimit cause) {
        if (available != 0 && needed != 0 && available / needed < groups) {
            groups = available / needed;
            limit = cause;
        }
    };
    limitTo(device.groupsPerUnit, 1, OccupancyLimit::GroupSlots);
    limitTo(warpsByRegisters(device, kernel), warps, OccupancyLimit::Registers);
    limitTo(device.localBytesPerUnit, piecesOf(shape.localBytes + device.localBytesReserved, localPiece) * localPiece,
            OccupancyLimit::LocalMemory);
    // On some GPUs a group spans several of what the driver calls units.
    shape.residentGroups = static_cast<double>(std::max<std::uint64_t>(groups, 1));
    if (device.warpsPerUnit == 0)
        return;
    shape.limit = limit;
    shape.occupancy =
        std::min(1.0, shape.residentGroups * static_cast<double>(warps) / static_cast<double>(device.warpsPerUnit));
}

} // namespace

std::string toString(OccupancyLimit limit)
{
    return std::array{"unknown", "warp_slots", "group_slots", "registers", "local_memory"}.at(
        static_cast<std::size_t>(limit));
}

LaunchShape launchShape(const DeviceModel& device, const KernelInfo& kernel, const Size3& gws, const Size3& lws,
                        std::uint64_t localBytes)
{
    LaunchShape shape{gws, lws, localBytes, 1};
    for (std::size_t axis = 0; axis < 3; ++axis)
        shape.groups *= static_cast<double>(piecesOf(gws[axis], lws[axis]));
    const std::uint64_t together = device.isCpu() ? lws[0] : volume(lws);
    shape.idleLanes = 1 - static_cast<double>(together) /
                              static_cast<double>(piecesOf(together, device.warp.lanes) * device.warp.lanes);
    if (!device.isCpu())
        addOccupancy(device, kernel, shape);
    shape.groupsPerUnit = shape.groups / static_cast<double>(device.units);
    shape.waves = shape.groupsPerUnit / shape.residentGroups;
    if (device.kind != DeviceModel::Kind::GenericGpu)
        shape.tail = 1 - shape.groupsPerUnit / std::ceil(shape.groupsPerUnit);
    return shape;
}

} // namespace ndtune
