#include "engine/base/format.h"
#include "engine/explain/causes.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ndtune {

namespace {

std::optional<Cause> repeatedLoadsCause(const Evidence& evidence)
{
    constexpr double leastReuse = 4;
    const auto reuseOf = [&](const AccessSite& site, std::size_t index) {
        return evidence.workload.counts[index].accesses * site.bytes / evidence.workload.counts[index].groupBytes;
    };
    auto cured = cureSites(evidence, [&](const AccessSite& site, std::size_t index, Workload& workload) {
        if (site.space != MemorySpace::Global || site.kind != AccessKind::Load || reuseOf(site, index) < leastReuse)
            return false;
        // Two outputs for each work-item save at best half of the requests, and none of the group's sectors.
        for (const auto count : {&RequestCounts::requests, &RequestCounts::lines, &RequestCounts::sectors})
            workload.counts[index].*count /= 2;
        return true;
    });
    if (!cured)
        return std::nullopt;
    const AccessSite& site = evidence.workload.profile->sites[cured->costliest];
    const bool isFlat = evidence.workload.shape.gws[1] == 1;
    return Cause{
        {.kind = FindingKind::RepeatedLoads,
         .place = site.place,
         .text = formatText("{}, and a group loads each of those bytes {:.0f} times. Give each work-item several "
                            "outputs, so that it can keep what they share in registers.",
                            accessText(site), reuseOf(site, cured->costliest)),
         .rewrite = isFlat ? "coarsen=4,1,1" : "coarsen=1,4,1"},
        std::move(cured->without)};
}

std::optional<Cause> bankCause(const Evidence& evidence)
{
    auto cured = cureSites(evidence, [](const AccessSite& site, std::size_t index, Workload& workload) {
        RequestCounts& counts = workload.counts[index];
        return site.space == MemorySpace::Local &&
               std::exchange(counts.bankWays, counts.leastBankWays) > 1.2 * counts.leastBankWays;
    });
    if (!cured)
        return std::nullopt;
    const AccessSite& site = evidence.workload.profile->sites[cured->costliest];
    const RequestCounts& counts = evidence.workload.counts[cured->costliest];
    const auto step = evidence.steps[cured->costliest][warpAxis(evidence.workload.shape.lws)];
    const bool isStrided = step && std::abs(*step) > site.bytes && !site.addressFromData;
    const char* advice = isStrided && std::abs(*step) >= 32
                             ? "Pad each row of the array by one element."
                             : "Let neighbouring work-items use neighbouring elements of the array.";
    return Cause{
        {FindingKind::BankConflict, site.place,
         formatText("{} in local memory with {:.3g}-way bank conflicts{}. {}", accessText(site),
                    counts.bankWays / counts.leastBankWays,
                    isStrided ? ", as neighbouring work-items are " + distanceText(*step) + " apart" : "", advice)},
        std::move(cured->without)};
}

std::optional<Cause> atomicCause(const Evidence& evidence)
{
    const std::vector<AccessSite>& sites = evidence.workload.profile->sites;
    const auto site = std::ranges::max_element(sites, {}, [](const AccessSite& each) {
        return each.kind != AccessKind::Atomic ? 0 : each.perItem * (each.space == MemorySpace::Local ? 0.01 : 1);
    });
    if (site == sites.end() || site->kind != AccessKind::Atomic)
        return std::nullopt;
    Cause cause{
        {FindingKind::AtomicContention, site->place,
         formatText("{} atomically, and work-items queue for the same addresses. Combine values {} first, and "
                    "update once.",
                    accessText(*site), site->space == MemorySpace::Local ? "in each work-item" : "in each group")},
        evidence.workload};
    cause.without.atomicsCollide = false;
    return cause;
}

std::optional<Cause> privateArrayCause(const Evidence& evidence)
{
    auto cured = cureSites(evidence, [](const AccessSite& /*site*/, std::size_t index, Workload& workload) {
        return workload.inMemory[index] && std::exchange(workload.accesses[index], 0) > 0;
    });
    if (!cured)
        return std::nullopt;
    const std::vector<AccessSite>& sites = evidence.workload.profile->sites;
    const auto varying = std::ranges::find_if(sites, [&](const AccessSite& each) {
        return each.buffer == sites[cured->costliest].buffer && hasVaryingIndex(each);
    });
    const bool indexVaries = varying != sites.end();
    const AccessSite& site = indexVaries ? *varying : sites[cured->costliest];
    return Cause{{FindingKind::PrivateArray, site.place,
                  formatText("{}, a private array of {} that {} and so spills from registers to memory. {}",
                             accessText(site), distanceText(static_cast<std::int64_t>(site.bufferBytes)),
                             indexVaries ? "each work-item indexes differently" : "is too large",
                             indexVaries ? "Index it with constants only, or move it to local memory."
                                         : "Make it smaller, or work through it in parts.")},
                 std::move(cured->without)};
}

} // namespace

std::vector<Cause> memoryCauses(const Evidence& evidence)
{
    const bool isGpu = !evidence.explanation.device.isCpu();
    std::vector<Cause> causes;
    for (const auto& cause : {strideCause(evidence, false), strideCause(evidence, true), repeatedLoadsCause(evidence),
                              atomicCause(evidence), isGpu ? bankCause(evidence) : std::nullopt,
                              isGpu ? privateArrayCause(evidence) : std::nullopt}) {
        if (cause)
            causes.push_back(*cause);
    }
    return causes;
}

} // namespace ndtune
