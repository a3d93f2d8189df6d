#include "engine/analyser/tracesampling.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ndtune {

namespace {

struct SampledGroup {
    Size3 id{};
    bool isAtEdge = false; ///< it stands only for itself
};

/// The sequence starts in the middle and stays evenly spread, however soon it is cut off.
Size3 scatteredGroup(const Size3& counts, std::uint64_t number)
{
    constexpr std::array strides{0.6180339887498949, 0.4142135623730951, 0.7320508075688772};
    Size3 id{};
    for (std::size_t axis = 0; axis < 3; ++axis)
        id[axis] = static_cast<std::uint64_t>(std::fmod(0.5 + static_cast<double>(number) * strides[axis], 1.0) *
                                              static_cast<double>(counts[axis]));
    return id;
}

std::vector<SampledGroup> groupsToSample(const Size3& counts, std::uint64_t groupItems)
{
    constexpr std::uint64_t wantedItems = 8192;
    const std::uint64_t wanted = std::clamp<std::uint64_t>(wantedItems / groupItems, 24, 256);
    const Size3 last{counts[0] - 1, counts[1] - 1, counts[2] - 1};
    std::vector<SampledGroup> groups;
    const auto add = [&](const Size3& id, bool isAtEdge) {
        const bool exists = id[0] <= last[0] && id[1] <= last[1] && id[2] <= last[2];
        if (exists && std::ranges::count(groups, id, &SampledGroup::id) == 0)
            groups.push_back({id, isAtEdge});
    };
    std::vector<Size3> edges{{1, 0, 0},
                             {last[0], 0, 0},
                             {0, last[1], 0},
                             {0, 1, 0},
                             {0, 0, 1},
                             {0, 0, last[2]},
                             {last[0], last[1], 0},
                             {last[0], 0, last[2]},
                             {0, last[1], last[2]}};
    // A stride that is too short makes a group collide with one that lies a power of two along x, or half a row.
    edges.insert(edges.begin() + 4, {counts[0] / 2, 0, 0});
    for (std::uint64_t x = 2; x < counts[0] && x <= 1024; x *= 2)
        edges.push_back({x, 0, 0});
    add(last, true);
    add({}, true);
    for (std::uint64_t number = 0; number < wanted; ++number) {
        add(scatteredGroup(counts, number), false);
        if (number < edges.size())
            add(edges[number], true);
    }
    for (std::uint64_t number = 0; volume(counts) <= 2 * wanted && number < volume(counts); ++number)
        add({number % counts[0], number / counts[0] % counts[1], number / counts[0] / counts[1]}, false);
    return groups;
}

} // namespace

void runSampleOfGroups(TracedKernel& kernel, std::uint32_t lanes)
{
    constexpr std::size_t leastGroups = 3;
    constexpr std::uint64_t budget = 1'500'000;
    const auto sample = groupsToSample(kernel.groupCounts(), volume(kernel.localSize()));
    std::vector<GroupLog>& groups = kernel.log().groups;
    kernel.withLocalSize(kernel.localSize(), [&] {
        while (groups.size() < sample.size() && (groups.size() < leastGroups || kernel.spent() < budget))
            groups.push_back(
                kernel.runGroup(sample[groups.size()].id, {usualGroupBudget.together, usualGroupBudget.alone, lanes}));
    });
    const auto ran = std::span(sample).first(groups.size());
    const auto edges = static_cast<std::size_t>(std::ranges::count(ran, true, &SampledGroup::isAtEdge));
    const std::size_t alone = edges < ran.size() ? edges : 0;
    for (std::size_t index = 0; index < ran.size(); ++index) {
        if (!ran[index].isAtEdge || alone == 0)
            groups[index].weight =
                static_cast<double>(volume(kernel.groupCounts()) - alone) / static_cast<double>(ran.size() - alone);
    }
}

} // namespace ndtune
