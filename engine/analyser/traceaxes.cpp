#include "engine/analyser/traceaxes.h"

#include "engine/analyser/tracewarp.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

namespace ndtune {

namespace {

/// A row spans this many steps, so that patterns with a period of any power of two up to it repeat whole.
constexpr std::uint64_t rowSteps = 32;
constexpr std::uint64_t axesBudget = 2'000'000;

using AxisRows = std::array<std::vector<GroupLog>, 3>;

AxisRows runRows(TracedKernel& kernel, const Size3& first)
{
    const Size3& gws = kernel.launch().gws;
    std::uint64_t items = 0;
    for (const std::uint64_t extent : gws)
        items += std::min(extent, rowSteps + 1);
    AxisRows rows;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (Size3 id = first; id[axis] < std::min(gws[axis], first[axis] + rowSteps + 1); ++id[axis])
            rows[axis].push_back(kernel.runGroup(id, {axesBudget / items}));
    }
    return rows;
}

Size3 rowStartNear(const GroupLog& group, const TracedLaunch& launch)
{
    Size3 first{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t latest = launch.gws[axis] - std::min(launch.gws[axis], rowSteps + 1);
        first[axis] = std::min(group.items[0].globalId[axis] - launch.offset[axis], latest) / rowSteps * rowSteps;
    }
    return first;
}

std::map<std::uint32_t, std::vector<std::int64_t>> offsetsBySite(const GroupLog& item)
{
    std::map<std::uint32_t, std::vector<std::int64_t>> offsets;
    for (const LoggedAccess& access : item.accesses)
        offsets[access.site].push_back(access.offset);
    return offsets;
}

/// The first executions of each site, which are enough to show what a loop reuses.
std::vector<AxisSample> samplesOf(const AxisRows& rows, std::size_t knownSites)
{
    constexpr std::size_t wantedSamples = 128;
    std::vector<AxisSample> samples;
    std::vector<std::size_t> executions;
    const auto origins = offsetsBySite(rows[0][0]);
    for (const auto& [site, offsets] : origins) {
        const std::size_t count =
            std::min(offsets.size(), std::clamp<std::size_t>(wantedSamples / origins.size(), 1, 32));
        for (std::size_t execution = 0; site < knownSites && execution < count; ++execution) {
            samples.push_back({site, offsets[execution]});
            executions.push_back(execution);
        }
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (const GroupLog& item : rows[axis]) {
            auto offsets = offsetsBySite(item);
            for (std::size_t index = 0; index < samples.size(); ++index) {
                AxisSample& sample = samples[index];
                const auto& own = offsets[static_cast<std::uint32_t>(sample.site)];
                sample.distances[axis].push_back(executions[index] < own.size() ? own[executions[index]] - sample.origin
                                                                                : idleLane);
            }
        }
    }
    return samples;
}

void replayRow(const std::vector<GroupLog>& row, const KernelCode& code, std::uint32_t lanes, LaneTime& time)
{
    std::vector<LaneLog> warp;
    for (const GroupLog& group : std::span(row).first(std::min<std::size_t>(row.size(), lanes))) {
        const ItemLog& item = group.items[0];
        warp.push_back({std::span(item.path).first(item.sharedVisits), {}, !item.finished});
    }
    replayWarp(std::move(warp), code, 1, time, {});
}

} // namespace

AxisSamples sampleAxes(TracedKernel& kernel, std::uint32_t lanes)
{
    std::vector<const GroupLog*> groups;
    for (const GroupLog& group : kernel.log().groups)
        groups.push_back(&group);
    std::ranges::stable_sort(groups, std::greater(),
                             [](const GroupLog* group) { return std::pair(!group->accesses.empty(), group->weight); });
    const std::size_t knownSites = kernel.log().sites.size();
    AxisSamples axes{.first = rowStartNear(*groups[0], kernel.launch())};
    std::array<LaneTime, 3> times;
    kernel.withLocalSize({1, 1, 1}, [&] {
        // One place tells the addresses. How far neighbours' paths differ varies over the launch.
        const std::uint64_t end = kernel.spent() + axesBudget / 2;
        for (const GroupLog* group : std::span(groups).first(std::min<std::size_t>(groups.size(), 24))) {
            const AxisRows rows = runRows(kernel, rowStartNear(*group, kernel.launch()));
            if (group == groups[0])
                axes.samples = samplesOf(rows, knownSites);
            for (std::size_t axis = 0; axis < 3; ++axis)
                replayRow(rows[axis], kernel.code(), lanes, times[axis]);
            if (!kernel.code().branchesVary || kernel.spent() > end)
                break;
        }
    });
    for (std::size_t axis = 0; axis < 3; ++axis)
        axes.divergence[axis] = times[axis].waitingShare();
    return axes;
}

} // namespace ndtune
