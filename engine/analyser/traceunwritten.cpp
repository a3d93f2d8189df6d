#include "engine/analyser/traceunwritten.h"

#include <algorithm>
#include <map>
#include <set>

namespace ndtune {

std::vector<UnwrittenRead> findUnwrittenReads(const TraceLog& log)
{
    std::vector<UnwrittenRead> found;
    std::set<std::uint32_t> reportedSites;
    for (const GroupLog& group : log.groups) {
        if (group.cutShort)
            continue;
        std::map<std::uint32_t, std::vector<bool>> written; // by object and byte
        // The stores go first, since a kernel may count on the work-items of a warp running in step.
        for (const bool stores : {true, false}) {
            for (const LoggedAccess& access : group.accesses) {
                const AccessSite& site = log.sites[access.site];
                if (site.space != MemorySpace::Local || !access.inBounds || (site.kind == AccessKind::Store) != stores)
                    continue;
                std::vector<bool>& bytes = written[log.targets[access.site].object];
                bytes.resize(site.bufferBytes);
                const auto first = bytes.begin() + access.offset;
                const auto last = first + access.bytes;
                if (stores)
                    std::fill(first, last, true);
                // Part of a structure or a vector may be padding.
                else if (std::find(first, last, true) == last && reportedSites.insert(access.site).second)
                    found.push_back({{HazardKind::UninitialisedRead, site.place, site.buffer, site.space, site.kind,
                                      group.items[access.item].globalId, access.offset, site.bufferBytes},
                                     group.id});
            }
        }
    }
    return found;
}

} // namespace ndtune
