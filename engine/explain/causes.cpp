#include "engine/explain/causes.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace ndtune {

std::optional<CuredSites> cureSites(const Evidence& evidence, const SiteCure& cure)
{
    // Weighing a site takes a pass over all of them, so only those that run most often are weighed.
    constexpr std::size_t weighedSites = 32;
    const std::vector<AccessSite>& sites = evidence.workload.profile->sites;
    CuredSites cured{evidence.workload};
    std::vector<std::size_t> affected;
    for (std::size_t index = 0; index < sites.size(); ++index) {
        if (cured.without.counts[index].requests > 0 && cure(sites[index], index, cured.without))
            affected.push_back(index);
    }
    if (affected.empty())
        return std::nullopt;
    std::ranges::stable_sort(affected, std::greater(), [&](std::size_t index) { return sites[index].perItem; });
    affected.resize(std::min(affected.size(), weighedSites));
    double least = INFINITY;
    for (const std::size_t index : affected) {
        Workload one = evidence.workload;
        cure(sites[index], index, one);
        if (const double ms = modelTimes(evidence.explanation.device, one).sum(); ms < least * (1 - 1e-6)) {
            least = ms;
            cured.costliest = index;
        }
    }
    return cured;
}

std::string accessText(const AccessSite& site)
{
    const std::array verbs{"reads", "writes", "updates"};
    return formatText("Line {} {} {}", site.place.line, verbs.at(static_cast<std::size_t>(site.kind)),
                      inQuotes(site.buffer));
}

std::size_t warpAxis(const Size3& lws)
{
    return lws[0] > 1 || volume(lws) == 1 ? 0 : lws[1] > 1 ? 1 : 2;
}

std::string distanceText(std::int64_t bytes)
{
    const auto size = static_cast<double>(std::abs(bytes));
    if (size < 1024)
        return formatText("{} byte{}", size, size == 1 ? "" : "s");
    return size < 0x1p20 ? formatText("{:.4g} KiB", std::round(size / 102.4) / 10)
                         : formatText("{:.4g} MiB", std::round(size / 0x1p20 * 10) / 10);
}

} // namespace ndtune
