#include "engine/analyser/tracehazards.h"

#include "engine/analyser/traceraces.h"
#include "engine/analyser/tracesampling.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace ndtune {

namespace {

void addOverruns(const TraceLog& log, const KernelCode& code, bool inputIsGuessed, std::vector<Hazard>& hazards)
{
    std::vector<bool> isReported(log.sites.size());
    for (const GroupLog& group : log.groups) {
        for (const LoggedAccess& access : group.accesses) {
            const AccessSite& site = log.sites[access.site];
            if ((access.inBounds && !access.pastRow) || isReported[access.site])
                continue;
            if ((inputIsGuessed || access.unsynchronised) && (site.addressFromData || code.branchesOnData))
                continue;
            isReported[access.site] = true;
            hazards.push_back({HazardKind::OutOfBounds, site.place, site.buffer, site.space, site.kind,
                               group.items[access.item].globalId, access.offset, site.bufferBytes});
        }
    }
}

/// Kernels often race on a flag, or compute values from a racing read and never use them. Such races leave the output
/// the same when the work-items run in the opposite order.
bool orderChangesOutput(TracedKernel& kernel, TraceMemory& memory, const std::vector<Conflict>& conflicts)
{
    constexpr std::size_t enoughGroups = 3;
    std::set<std::size_t> involved;
    for (const Conflict& conflict : conflicts) {
        if (involved.size() < enoughGroups)
            involved.insert(conflict.groups.begin(), conflict.groups.end());
    }
    std::vector<Size3> ids;
    for (const std::size_t index : involved) {
        // With no output to compare, the race stands.
        if (kernel.log().groups[index].cutShort)
            return true;
        ids.push_back(kernel.log().groups[index].id);
    }
    const auto outputIn = [&](GroupRun::Order order) {
        kernel.withLocalSize(kernel.localSize(), [&] {
            for (const Size3& id : ids)
                kernel.runGroup(id, {2 * usualGroupBudget.together}, order);
        });
        std::ranges::reverse(ids);
        return memory.undo();
    };
    memory.undo();
    const auto forward = outputIn(GroupRun::Order::Forward);
    return forward != outputIn(GroupRun::Order::Backward);
}

void addRaces(TracedKernel& kernel, TraceMemory& memory, std::vector<Hazard>& hazards)
{
    std::vector<Conflict> conflicts = findConflicts(kernel.log());
    if (conflicts.empty())
        return;
    if (!std::ranges::all_of(conflicts, &Conflict::losesUpdate) && !orderChangesOutput(kernel, memory, conflicts))
        std::erase_if(conflicts, [](const Conflict& conflict) { return !conflict.losesUpdate; });
    for (const Conflict& conflict : conflicts)
        hazards.push_back(conflict.hazard);
}

} // namespace

std::vector<Hazard> findHazards(TracedKernel& kernel, TraceMemory& memory, bool inputIsGuessed)
{
    std::vector<Hazard> hazards;
    addOverruns(kernel.log(), kernel.code(), inputIsGuessed, hazards);
    for (const GroupLog& group : kernel.log().groups) {
        if (!inputIsGuessed || !kernel.code().branchesOnData)
            hazards.insert(hazards.end(), group.divergentBarriers.begin(), group.divergentBarriers.end());
    }
    if (!inputIsGuessed && !kernel.launch().isRepeated)
        addRaces(kernel, memory, hazards);

    std::set<std::tuple<HazardKind, std::size_t, std::string>> seen;
    constexpr std::ptrdiff_t maxLines = 8;
    std::vector<Hazard> distinct;
    for (const Hazard& hazard : hazards) {
        const auto isAlike = [&](const Hazard& other) {
            return other.kind == hazard.kind && other.buffer == hazard.buffer;
        };
        if (seen.emplace(hazard.kind, hazard.place.line, hazard.buffer).second &&
            std::ranges::count_if(distinct, isAlike) < maxLines)
            distinct.push_back(hazard);
    }
    return distinct;
}

} // namespace ndtune
