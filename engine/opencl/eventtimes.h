#pragma once

#include "engine/base/device.h"

#include <cstdint>

namespace ndtune {

/// Whether a finished command can have had this START and END. Stamps that cannot be true would pass for a very short
/// launch, and win. No device's clock is below a microsecond after a build: Rusticl 22 gives 2 and 3 for every command.
constexpr bool arePossibleStamps(std::uint64_t startNs, std::uint64_t endNs)
{
    return endNs >= 1000 && endNs >= startNs;
}

/// Throws Error for stamps that cannot be true.
double millisecondsBetween(std::uint64_t startNs, std::uint64_t endNs);

/// A launch shorter than the timer's tick reads as zero, so it counts as one tick.
double atLeastOneTick(double ms, const DeviceInfo& device);

} // namespace ndtune
