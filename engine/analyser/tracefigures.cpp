#include "engine/analyser/tracefigures.h"

#include "engine/analyser/tracewarp.h"
#include "engine/analysis/tracecounts.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>

namespace ndtune {

namespace {

using ItemAccesses = std::vector<std::vector<const LoggedAccess*>>;

void countWork(const TraceLog& log, const KernelCode& code, TraceProfile& profile)
{
    double items = 0;
    for (const GroupLog& group : log.groups)
        items += group.weight * static_cast<double>(group.items.size());
    std::vector<double> visits(code.blocks.size());
    for (const GroupLog& group : log.groups) {
        for (const ItemLog& item : group.items) {
            for (const std::uint32_t block : item.path)
                visits[block] += group.weight * item.weight / items;
        }
        for (const LoggedAccess& access : group.accesses)
            profile.sites[access.site].perItem += group.weight * group.items[access.item].weight / items;
    }
    for (std::size_t block = 0; block < visits.size(); ++block) {
        for (const auto count :
             {&WorkCounts::instructions, &WorkCounts::flops, &WorkCounts::doubleFlops, &WorkCounts::barriers})
            profile.work.*count += visits[block] * code.blocks[block].work.*count;
    }
}

/// For each site and axis, the distances between the first accesses of neighbours.
using StepSamples = std::vector<std::array<std::vector<std::int64_t>, 3>>;

void sampleSteps(const GroupLog& group, StepSamples& samples)
{
    constexpr std::size_t enough = 64;
    std::map<std::uint32_t, std::vector<std::int64_t>> firstOffsets;
    for (const LoggedAccess& access : group.accesses) {
        auto& offsets = firstOffsets.try_emplace(access.site, group.items.size(), idleLane).first->second;
        if (offsets[access.item] == idleLane)
            offsets[access.item] = access.offset;
    }
    for (const auto& [site, offsets] : firstOffsets) {
        for (std::size_t axis = 0, stride = 1; axis < 3; stride *= group.size[axis++]) {
            auto& steps = samples[site][axis];
            for (std::size_t item = 0; item < offsets.size() && steps.size() < enough; ++item) {
                const bool hasNext = item / stride % group.size[axis] + 1 < group.size[axis];
                if (hasNext && offsets[item] != idleLane && offsets[item + stride] != idleLane)
                    steps.push_back(offsets[item + stride] - offsets[item]);
            }
        }
    }
}

void countRequests(const GroupLog& group, const KernelCode& code, const WarpShape& warp, LaneTime& time,
                   std::vector<AccessSite>& sites)
{
    const ItemAccesses accesses = accessesByItem(group);
    GroupFootprints footprints(sites);
    std::vector<RequestCounts> counts(sites.size());
    std::vector<bool> isWanted(sites.size(), true);
    std::vector<std::int64_t> active;
    const RequestHandler count = [&](std::uint32_t site, std::span<const std::int64_t> offsets) {
        if (!isWanted[site])
            return;
        active.clear();
        std::ranges::remove_copy(offsets, std::back_inserter(active), idleLane);
        if (sites[site].warpOffsets.empty())
            sites[site].warpOffsets.assign(offsets.begin(), offsets.end());
        countRequest(active, sites[site], warp, counts[site]);
        footprints.add(site, active);
    };
    const auto lanesFrom = [&](std::size_t first, bool toTheirEnd) {
        std::vector<LaneLog> lanes;
        for (std::size_t index = first; index < std::min(first + warp.lanes, group.items.size()); ++index) {
            const ItemLog& item = group.items[index];
            const std::size_t visits = toTheirEnd && item.finished ? item.path.size() : item.sharedVisits;
            lanes.push_back(
                {std::span(item.path).first(visits), accesses[index], !item.finished || visits < item.path.size()});
        }
        return lanes;
    };
    for (std::size_t first = 0; first < group.items.size(); first += warp.lanes)
        replayWarp(lanesFrom(first, false), code, group.weight, time, count);
    // Only the first warp went on to the accesses that the group did not reach.
    if (group.cutShort) {
        for (std::size_t site = 0; site < sites.size(); ++site)
            isWanted[site] = counts[site].requests == 0;
        replayWarp(lanesFrom(0, true), code, 0, time, count);
    }
    footprints.shareOut(counts, warp);
    for (std::size_t site = 0; site < sites.size(); ++site)
        sites[site].counts.add(counts[site], group.weight);
}

/// For an access that only a few work-items were traced to: one warp's request, as their steps continue.
void countFromSteps(const GroupLog& group, std::uint32_t index, const WarpShape& warp, AccessSite& site)
{
    const auto seen = std::ranges::find_if(
        group.accesses, [&](const LoggedAccess& access) { return access.site == index && access.item == 0; });
    if (seen == group.accesses.end())
        return;
    std::vector<std::int64_t> offsets(std::min<std::uint64_t>(warp.lanes, volume(group.size)), seen->offset);
    for (std::size_t lane = 0; lane < offsets.size(); ++lane) {
        for (std::size_t axis = 0, rest = lane; axis < 3 && rest > 0; rest /= group.size[axis++]) {
            if (group.size[axis] > 1 && !site.steps[axis])
                return;
            offsets[lane] += static_cast<std::int64_t>(rest % group.size[axis]) * site.steps[axis].value_or(0);
        }
    }
    site.warpOffsets = offsets;
    countRequest(offsets, site, warp, site.counts);
    site.counts.groupSectors = site.counts.sectors;
    site.counts.groupLines = site.counts.lines;
    site.counts.groupBytes = site.counts.usedBytes;
}

} // namespace

void countFigures(const TraceLog& log, const KernelCode& code, const WarpShape& warp, TraceProfile& profile)
{
    profile.sites = log.sites;
    countWork(log, code, profile);

    // Examples come from the inner groups where there are any, since they stand for the most.
    std::vector<const GroupLog*> groups;
    for (const GroupLog& group : log.groups)
        groups.push_back(&group);
    std::ranges::stable_sort(groups, std::greater(), &GroupLog::weight);
    LaneTime time;
    StepSamples steps(log.sites.size());
    for (const GroupLog* group : groups) {
        countRequests(*group, code, warp, time, profile.sites);
        sampleSteps(*group, steps);
    }
    for (std::size_t site = 0; site < steps.size(); ++site) {
        for (std::size_t axis = 0; axis < 3; ++axis)
            profile.sites[site].steps[axis] = usualStep(steps[site][axis]);
        // A table of offsets is data too, but leaves the addresses regular.
        AccessSite& made = profile.sites[site];
        made.addressFromData = made.addressFromData && !made.steps[0];
        if (made.counts.requests == 0)
            countFromSteps(*groups.front(), static_cast<std::uint32_t>(site), warp, made);
    }
    const auto worst = static_cast<std::size_t>(std::ranges::max_element(time.waiting) - time.waiting.begin());
    LLVMValueRef branch = code.blocks[worst].steps.back().instruction;
    LLVMValueRef condition = LLVMGetNumOperands(branch) > 0 ? LLVMIsAInstruction(LLVMGetOperand(branch, 0)) : nullptr;
    const bool isOwnLine = LLVMGetDebugLocLine(branch) != 0 || condition == nullptr;
    profile.divergence = {time.waitingShare(), code.placeOf(isOwnLine ? branch : condition)};
}

} // namespace ndtune
