#include "engine/explain/accesslist.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace ndtune {

std::vector<ExplainedAccess> listAccesses(const Evidence& evidence,
                                          const std::function<std::vector<std::int64_t>(std::size_t site)>& warpOffsets)
{
    const Workload& workload = evidence.workload;
    const DeviceModel& device = evidence.explanation.device;
    std::vector<ExplainedAccess> accesses;
    std::vector<RequestCounts> sums;
    using Likeness =
        std::tuple<std::size_t, std::string_view, AccessKind, std::uint32_t, std::optional<std::int64_t>, long>;
    std::map<Likeness, std::size_t> places;
    for (std::size_t index = 0; index < workload.counts.size(); ++index) {
        const AccessSite& site = workload.profile->sites[index];
        const RequestCounts& counts = workload.counts[index];
        if (site.space == MemorySpace::Private && (device.isCpu() || !workload.inMemory[index]))
            continue;
        const auto step = site.addressFromData ? std::nullopt : evidence.steps[index][warpAxis(workload.shape.lws)];
        const double cost = (site.space == MemorySpace::Local ? counts.bankWays : counts.sectors) / counts.requests;
        const auto [found, isNew] = places.try_emplace({site.place.line, site.buffer, site.kind, site.bytes, step,
                                                        counts.requests > 0 ? std::lround(std::log2(cost)) : -1},
                                                       accesses.size());
        if (isNew) {
            accesses.push_back({site.place, site.buffer, site.space, site.kind, site.bytes, 0, step});
            accesses.back().warpOffsets = warpOffsets(index);
            sums.emplace_back();
        }
        accesses[found->second].perItem += site.perItem;
        if (counts.requests > 0)
            sums[found->second].add(counts, std::max(site.perItem, 1e-12) / counts.accesses);
    }
    for (std::size_t index = 0; index < accesses.size(); ++index) {
        ExplainedAccess& access = accesses[index];
        const RequestCounts& sum = sums[index];
        if (sum.requests == 0)
            continue;
        access.sectorsPerRequest = sum.sectors / sum.requests;
        // A CPU's vector is shorter than a cache line. Where it walks along one, the next vector uses the rest.
        const bool walksLine =
            device.isCpu() && std::abs(access.step.value_or(0)) == access.bytes && access.sectorsPerRequest < 2;
        access.usedShare = walksLine ? 1 : sum.usedBytes / (sum.sectors * device.warp.sectorBytes);
        access.reuse = sum.accesses * access.bytes / sum.groupBytes;
        access.bankWays = sum.bankWays / sum.requests;
        access.leastBankWays = sum.leastBankWays / sum.requests;
    }
    std::ranges::stable_sort(accesses, {}, [](const ExplainedAccess& access) { return access.place.line; });
    return accesses;
}

} // namespace ndtune
