#include "engine/space/launchrules.h"

#include "engine/base/format.h"

namespace ndtune {

LaunchRules launchRules(const DeviceInfo& device, const KernelInfo& kernel, const Size3& gws)
{
    return {.gws = gws,
            .maxItemSizes = device.maxItemSizes,
            .deviceGroupLimit = device.maxGroupSize,
            .kernelGroupLimit = kernel.maxGroupSize,
            .requiredSize = kernel.requiredSize};
}

std::optional<std::string> whyIllegal(const LaunchRules& rules, const Size3& lws)
{
    if (rules.requiredSize != driverChoice && lws != rules.requiredSize)
        return "the kernel requires the local size " + toString(rules.requiredSize);
    if (lws == driverChoice)
        return std::nullopt;
    const std::uint64_t items = volume(lws);
    if (items == 0)
        return "some dimensions are 0, but not all";
    if (rules.deviceGroupLimit != 0 && items > rules.deviceGroupLimit)
        return formatText("more work-items than the device's limit of {}", rules.deviceGroupLimit);
    if (rules.kernelGroupLimit != 0 && items > rules.kernelGroupLimit && !rules.mayExceedKernelLimit)
        return formatText("more work-items than the kernel's limit of {}", rules.kernelGroupLimit);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const char name = "xyz"[axis];
        if (rules.maxItemSizes[axis] != 0 && lws[axis] > rules.maxItemSizes[axis])
            return formatText("{} is above the device's limit of {}", name, rules.maxItemSizes[axis]);
        if (lws[axis] > rules.gws[axis] && !(rules.padding && rules.gws[axis] > 1))
            return formatText("{} is larger than the global size", name);
        if (rules.gws[axis] % lws[axis] != 0 && !rules.nonUniformGroups && !rules.padding)
            return formatText("{} does not divide the global size", name);
    }
    return std::nullopt;
}

Size3 paddedSize(const Size3& gws, const Size3& lws)
{
    Size3 padded = gws;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (lws[axis] != 0)
            padded[axis] = (gws[axis] + lws[axis] - 1) / lws[axis] * lws[axis];
    }
    return padded;
}

} // namespace ndtune
