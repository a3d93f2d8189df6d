#include "engine/opencl/eventtimes.h"

#include "engine/base/error.h"
#include "engine/base/format.h"

#include <algorithm>

namespace ndtune {

double millisecondsBetween(std::uint64_t startNs, std::uint64_t endNs)
{
    if (!arePossibleStamps(startNs, endNs))
        throw Error(formatText("the driver's times are impossible: a start at {} ns and an end at {} ns{}", startNs,
                               endNs,
                               endNs < startNs ? "" : "; it does not time its launches, so they cannot be ranked"));
    return static_cast<double>(endNs - startNs) / 1e6;
}

double atLeastOneTick(double ms, const DeviceInfo& device)
{
    return std::max(ms, static_cast<double>(std::max<std::uint64_t>(device.timerResolutionNs, 1)) / 1e6);
}

} // namespace ndtune
