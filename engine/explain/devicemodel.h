#pragma once

#include "engine/analysis/warpshape.h"
#include "engine/explain/devicepeaks.h"

namespace ndtune {

/// What the figures assume of a device. A limit of 0 is unknown.
struct DeviceModel {
    enum class Kind {
        Gpu,
        Cpu,
        GenericGpu, ///< stands for no device, so nothing is said that depends on its size or speed
    };

    Kind kind = Kind::Gpu;
    WarpShape warp;
    std::uint64_t units = 1;
    std::uint64_t warpsPerUnit = 0;
    std::uint64_t groupsPerUnit = 0;
    std::uint64_t registersPerUnit = 0;
    std::uint64_t localBytesPerUnit = 0;
    std::uint64_t localBytesReserved = 0; ///< by the driver, for each group
    DevicePeaks peaks;
    bool hasMeasuredPeaks = false; ///< else they are guessed from the units and the clock

    bool isCpu() const { return kind == Kind::Cpu; }
};

DeviceModel deviceModel(const DeviceInfo& device, const KernelInfo& kernel, const std::optional<DevicePeaks>& measured);

/// With so many lanes in a warp, sectors of 32 bytes and 32 banks.
DeviceModel genericGpu(std::uint32_t lanes);

} // namespace ndtune
