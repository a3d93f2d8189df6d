#include "engine/session/rewritesizes.h"

#include <algorithm>
#include <bit>

namespace ndtune {

namespace {

std::vector<Size3> usualSizes(const Size3& gws, const DeviceInfo& device)
{
    if (device.type == "CPU")
        return {{64, 1, 1}, {16, 4, 1}, {256, 1, 1}, {8, 8, 1}, {4, 1, 1}, {1024, 1, 1}};
    // A launch with few work-items fills more compute units with groups that are smaller than a warp.
    if (gws[1] == 1 && gws[2] == 1 && gws[0] < 128 * device.computeUnits)
        return {{32, 1, 1}, {16, 1, 1}, {8, 1, 1}, {4, 1, 1}, {64, 1, 1}, {2, 1, 1}, {128, 1, 1}, {1, 1, 1}};
    if (gws[1] == 1 && gws[2] == 1)
        return {{256, 1, 1}, {128, 1, 1}, {512, 1, 1}, {64, 1, 1}, {1024, 1, 1}, {32, 1, 1}};
    return {{32, 4, 1},  {32, 8, 1}, {128, 1, 1}, {16, 8, 1}, {64, 4, 1}, {8, 16, 1}, {32, 2, 2},  {256, 1, 1},
            {16, 16, 1}, {32, 2, 1}, {4, 32, 1},  {8, 8, 1},  {32, 1, 4}, {8, 4, 4},  {32, 16, 1}, {2, 64, 1}};
}

/// Cut down to the launch and, where it cannot be padded, to sizes that divide it.
Size3 fittedSize(Size3 lws, const LaunchRules& rules)
{
    for (std::size_t axis = 0; axis < 3 && lws != driverChoice; ++axis) {
        lws[axis] = std::min(lws[axis], rules.padding ? std::bit_ceil(rules.gws[axis]) : rules.gws[axis]);
        while (!rules.padding && !rules.nonUniformGroups && rules.gws[axis] % lws[axis] != 0)
            --lws[axis];
    }
    return lws;
}

} // namespace

LaunchRules rewrittenRules(const LaunchRules& original, const LaunchMapping& mapping)
{
    LaunchRules rules = original;
    rules.gws = mapping.globalSize(original.gws, driverChoice);
    rules.padding = rules.padding || mapping.dimensions != 0;
    return rules;
}

std::vector<Size3> promisingSizes(const Run& run, const LaunchMapping& mapping, const std::vector<Size3>& favoured,
                                  std::size_t count)
{
    const LaunchRules rules = rewrittenRules(run.info.rules, mapping);
    if (rules.requiredSize != driverChoice)
        return {rules.requiredSize};
    std::vector<Size3> wishes = favoured;
    std::ranges::copy(usualSizes(rules.gws, run.info.device), std::back_inserter(wishes));
    std::vector<Size3> sizes;
    for (const Size3& wish : wishes) {
        const Size3 lws = fittedSize(wish, rules);
        // For a padded launch the driver could only choose among the divisors of an arbitrary size.
        const bool isOffered = mapping.dimensions != 0
                                   ? lws != driverChoice && !whyIllegal(rules, lws)
                                   : lws == run.result->best.lws ||
                                         run.info.space->find({lws, 0, run.result->best.parameters}).has_value();
        if (isOffered && sizes.size() < count && std::ranges::count(sizes, lws) == 0)
            sizes.push_back(lws);
    }
    return sizes.empty() ? std::vector{driverChoice} : sizes;
}

} // namespace ndtune
