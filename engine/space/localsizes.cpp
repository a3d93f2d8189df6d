#include "engine/space/localsizes.h"

#include "engine/space/aclcandidates.h"

#include <algorithm>
#include <bit>

namespace ndtune {

namespace {

/// Stands in where neither the device nor the kernel states a limit.
constexpr std::uint64_t usualGroupLimit = 1024;
/// No device has larger groups; one that claims to would make the list endless.
constexpr std::uint64_t largestGroupListed = 16384;

void sortInto(LocalSizes& sizes, const Configuration& candidate, const std::optional<std::string>& fault)
{
    if (fault)
        addExclusion(sizes.excluded, *fault, candidate);
    else
        sizes.legal.push_back(candidate);
}

LocalSizes listAclSizes(LaunchRules rules, const LocalSizeOptions& options)
{
    // ACL would launch with the driver's choice in place of a size beyond the kernel's limit or the global size.
    rules.mayExceedKernelLimit = false;
    rules.nonUniformGroups = rules.nonUniformGroups || rules.padding;
    rules.padding = false;
    LocalSizes sizes;
    for (const auto& candidate : aclCandidates(rules.gws, options.mode, options.aclRelease, options.wbsm))
        sortInto(sizes, candidate,
                 volume(candidate.lws) == 1 ? "ACL never tries a single work-item" : whyIllegal(rules, candidate.lws));
    return sizes;
}

LocalSizes listAllSizes(const LaunchRules& rules, bool wbsm)
{
    LocalSizes sizes;
    const auto consider = [&, reach = wbsm ? 2 : 0](const Size3& lws) {
        const auto fault = whyIllegal(rules, lws);
        for (int modifier = -reach; modifier <= reach; ++modifier)
            sortInto(sizes, {.lws = lws, .wbsm = modifier}, fault);
    };
    if (rules.requiredSize != driverChoice) {
        consider(rules.requiredSize);
        return sizes;
    }
    std::uint64_t limit = rules.deviceGroupLimit != 0 ? rules.deviceGroupLimit : rules.kernelGroupLimit;
    limit = std::min(limit != 0 ? limit : usualGroupLimit, largestGroupListed);
    Size3 last{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        last[axis] = std::min(rules.gws[axis], limit);
        if (rules.padding)
            last[axis] = std::bit_ceil(last[axis]);
    }
    for (std::uint64_t z = 1; z <= last[2]; ++z) {
        for (std::uint64_t y = 1; y <= last[1] && y * z <= limit; ++y) {
            for (std::uint64_t x = 1; x <= last[0] && x * y * z <= limit; ++x)
                consider({x, y, z});
        }
    }
    return sizes;
}

} // namespace

LocalSizes listLocalSizes(const LaunchRules& rules, const LocalSizeOptions& options)
{
    return isAclMode(options.mode) ? listAclSizes(rules, options) : listAllSizes(rules, options.wbsm);
}

} // namespace ndtune
