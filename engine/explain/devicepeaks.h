#pragma once

#include "engine/base/device.h"

#include <optional>
#include <vector>

namespace ndtune {

/// The most that a device does, from the kernels of resources/peaks.
struct DevicePeaks {
    struct Copy {
        double bytes = 0; ///< read and written together
        double ms = 0;
    };

    std::vector<Copy> copies; ///< by size; never empty. The small ones stay in a cache.
    double gflops = 0;
    double doubleGflops = 0; ///< 0 where it has no doubles
    double launchMs = 0;     ///< of an empty kernel
    double groupMs = 0;      ///< what each further group adds to that

    /// How long a copy takes that moves so many bytes.
    double copyMs(double bytes) const;
    /// Of the largest copy.
    double gbPerSecond() const { return copies.back().bytes / copies.back().ms / 1e6; }
};

// Peaks are kept in the user's cache, for each device and driver.

std::optional<DevicePeaks> cachedPeaks(const DeviceInfo& device);
void cachePeaks(const DeviceInfo& device, const DevicePeaks& peaks);

} // namespace ndtune
