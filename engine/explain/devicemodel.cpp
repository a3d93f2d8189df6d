#include "engine/explain/devicemodel.h"

#include <algorithm>
#include <array>
#include <bit>

namespace ndtune {

namespace {

struct NvidiaUnit {
    std::uint64_t capability = 0; ///< the first that it holds for
    std::uint64_t warps = 0;
    std::uint64_t groups = 0;
    std::uint64_t localKiB = 0;
};

constexpr std::array<NvidiaUnit, 14> nvidiaUnits{{{0, 64, 16, 48},
                                                  {50, 64, 32, 64},
                                                  {52, 64, 32, 96},
                                                  {53, 64, 32, 64},
                                                  {61, 64, 32, 96},
                                                  {62, 64, 32, 64},
                                                  {70, 64, 32, 96},
                                                  {75, 32, 16, 64},
                                                  {80, 64, 32, 164},
                                                  {86, 48, 16, 100},
                                                  {87, 48, 16, 164},
                                                  {89, 48, 24, 100},
                                                  {90, 64, 32, 228},
                                                  {120, 48, 24, 100}}};

/// What a compute unit does in one cycle, and the cycles that it takes to start a group.
struct UnitRates {
    double flops = 0;
    double bytes = 0;
    double groupCycles = 0;
};

DevicePeaks guessedPeaks(std::uint64_t units, double ghz, const UnitRates& rates, double launchMs)
{
    const double cyclesPerMs = static_cast<double>(units) * ghz * 1e6;
    const double gflops = rates.flops * cyclesPerMs / 1e6;
    return {{{rates.bytes * cyclesPerMs, 1 + launchMs}}, gflops, gflops / 2, launchMs, rates.groupCycles / cyclesPerMs};
}

std::uint32_t lanesOr(std::uint64_t reported, std::uint32_t usual)
{
    return reported > 1 && reported <= WarpShape::maxLanes ? static_cast<std::uint32_t>(reported) : usual;
}

} // namespace

DeviceModel deviceModel(const DeviceInfo& device, const KernelInfo& kernel, const std::optional<DevicePeaks>& measured)
{
    DeviceModel model{.units = std::max<std::uint64_t>(device.computeUnits, 1),
                      .hasMeasuredPeaks = measured.has_value()};
    // Some mobile drivers report a clock of 1 MHz.
    const double ghz = device.clockMhz >= 100 ? static_cast<double>(device.clockMhz) / 1000 : 1;
    if (device.type == "CPU") {
        const std::uint32_t line = std::bit_floor(lanesOr(device.cacheLineBytes, 64));
        model.kind = DeviceModel::Kind::Cpu;
        model.warp = {lanesOr(device.floatLanes, 4), line, line};
        model.peaks = measured.value_or(guessedPeaks(model.units, ghz, {4.0 * model.warp.lanes, 5, 40}, 0.01));
        return model;
    }
    model.warp.lanes = lanesOr(device.warpLanes, lanesOr(kernel.preferredMultiple, 32));
    model.warpsPerUnit = device.warpsPerUnit;
    model.registersPerUnit = device.registersPerUnit;
    model.localBytesPerUnit = device.localMemoryPerUnit;
    UnitRates rates{4.0 * model.warp.lanes, 8, 40};
    if (device.computeCapability != 0) {
        const NvidiaUnit& unit =
            std::ranges::upper_bound(nvidiaUnits, device.computeCapability, {}, &NvidiaUnit::capability)[-1];
        model.warpsPerUnit = unit.warps;
        model.groupsPerUnit = unit.groups;
        model.localBytesPerUnit = unit.localKiB << 10;
        model.localBytesReserved = device.computeCapability >= 80 ? 1024 : 0;
        rates = {256, 10, 157};
    }
    model.peaks = measured.value_or(guessedPeaks(model.units, ghz, rates, 0.005));
    return model;
}

DeviceModel genericGpu(std::uint32_t lanes)
{
    constexpr std::uint64_t units = 32;
    return {.kind = DeviceModel::Kind::GenericGpu,
            .warp = {lanes},
            .units = units,
            .warpsPerUnit = 2048 / lanes,
            .localBytesPerUnit = 96 << 10,
            .peaks = guessedPeaks(units, 1.5, {256, 10, 10}, 0)};
}

} // namespace ndtune
