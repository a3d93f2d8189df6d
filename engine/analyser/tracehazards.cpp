#include "engine/analyser/tracehazards.h"

#include "engine/analyser/traceraces.h"
#include "engine/analyser/tracesampling.h"
#include "engine/analyser/traceunwritten.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace ndtune {

namespace {

/// To run again, for seeing whether a suspect access changes the output.
constexpr std::size_t enoughGroups = 3;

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

/// What the groups write, when they run on the memory as the launch found it.
auto outputOfGroups(TracedKernel& kernel, TraceMemory& memory, std::vector<Size3> ids,
                    const GroupConditions& conditions)
{
    if (conditions.backward)
        std::ranges::reverse(ids);
    memory.undo();
    kernel.withLocalSize(kernel.localSize(), [&] {
        for (const Size3& id : ids)
            kernel.runGroup(id, {2 * usualGroupBudget.together}, conditions);
    });
    return memory.undo();
}

/// Kernels often race on a flag, or compute values from a racing read and never use them. Such races leave the output
/// the same when the work-items run in the opposite order.
bool orderChangesOutput(TracedKernel& kernel, TraceMemory& memory, const std::vector<Conflict>& conflicts)
{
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
    return outputOfGroups(kernel, memory, ids, {}) != outputOfGroups(kernel, memory, ids, {.backward = true});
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

/// A device's local memory holds what an earlier group left there, which is often just what a smaller group has failed
/// to write. The output then matches by luck.
void addUninitialisedReads(TracedKernel& kernel, TraceMemory& memory, std::vector<Hazard>& hazards)
{
    // Large as an integer, as a float, and as the upper half of a double.
    constexpr std::uint32_t otherWord = 0x4b434343;
    const std::vector<UnwrittenRead> reads = findUnwrittenReads(kernel.log());
    if (reads.empty())
        return;
    std::vector<Size3> ids;
    for (const UnwrittenRead& read : reads) {
        if (ids.size() < enoughGroups && std::ranges::count(ids, read.group) == 0)
            ids.push_back(read.group);
    }
    // Kernels often read past what they have loaded, and use only the rest.
    if (outputOfGroups(kernel, memory, ids, {}) == outputOfGroups(kernel, memory, ids, {.localWord = otherWord}))
        return;
    for (const UnwrittenRead& read : reads)
        hazards.push_back(read.hazard);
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
    // Another hazard may well be the cause of such a read.
    if (!inputIsGuessed && hazards.empty())
        addUninitialisedReads(kernel, memory, hazards);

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
