#include "engine/base/format.h"
#include "engine/explain/causes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::array axisLetters{"x", "y", "z"};

/// As if each request's bytes lay side by side. False where they nearly do.
bool pack(RequestCounts& counts, const WarpShape& warp)
{
    const auto packed = [&](std::uint32_t unit) {
        return counts.requests * std::ceil(counts.usedBytes / counts.requests / unit - 1e-9);
    };
    // A request that is merely not aligned takes one more.
    if (counts.sectors < std::max(1.4 * packed(warp.sectorBytes), packed(warp.sectorBytes) + 0.9 * counts.requests) &&
        counts.lines < 2 * packed(warp.lineBytes) + counts.requests)
        return false;
    counts.sectors = packed(warp.sectorBytes);
    counts.lines = packed(warp.lineBytes);
    counts.groupSectors = std::min(counts.groupSectors, counts.groupBytes / warp.sectorBytes);
    counts.groupLines = std::min(counts.groupLines, counts.groupBytes / warp.lineBytes);
    return true;
}

std::string sectorsText(const DeviceModel& device, const RequestCounts& counts)
{
    return formatText("a {} touches {:.0f} {} and uses {:.0f}% of their bytes", device.isCpu() ? "vector" : "warp",
                      counts.sectors / counts.requests, device.isCpu() ? "cache lines" : "sectors",
                      100 * counts.usedBytes / (counts.sectors * device.warp.sectorBytes));
}

bool isInBuffer(const AccessSite& site)
{
    return site.space == MemorySpace::Global || site.space == MemorySpace::Constant;
}

/// The sectors for each access, summed over the kernel, if warps lay along the axis. Infinite where that is unknown.
double costAlong(const Evidence& evidence, std::size_t axis)
{
    const WarpShape& warp = evidence.explanation.device.warp;

    double cost = 0;
    for (std::size_t index = 0; index < evidence.steps.size(); ++index) {
        const AccessSite& site = evidence.workload.profile->sites[index];
        if (const auto step = evidence.steps[index][axis]; isInBuffer(site) && step && !site.addressFromData)
            cost += site.perItem *
                    std::clamp(static_cast<double>(std::abs(*step)) / warp.sectorBytes, 1.0 / warp.lanes, 1.0);
    }
    return cost > 0 ? cost : INFINITY;
}

void adviseOnStride(const Evidence& evidence, std::size_t index, KernelFinding& finding)
{
    const AccessSite& site = evidence.workload.profile->sites[index];
    const auto& steps = evidence.steps[index];
    const auto isDense = [&](std::size_t axis) { return steps[axis] && std::abs(*steps[axis]) <= site.bytes; };
    const std::size_t other = costAlong(evidence, 1) <= costAlong(evidence, 2) ? 1 : 2;
    const RequestCounts& now = evidence.workload.counts[index];
    if (evidence.betterSize) {
        const RequestCounts& better = evidence.betterCounts[index];
        if (better.sectors / better.accesses < 0.8 * now.sectors / now.accesses)
            finding.lws = evidence.betterSize;
    }
    const std::string size = finding.lws ? toString(*finding.lws) : "";
    // Other accesses of the same work-item then use the bytes between.
    const std::int64_t run = steps[0].value_or(0) / site.bytes;
    if ((run == 3 || std::has_single_bit(static_cast<std::uint64_t>(run))) && run > 1 && *steps[0] <= 16 &&
        now.groupBytes > 0.9 * now.groupSectors * evidence.explanation.device.warp.sectorBytes) {
        finding.text += formatText(
            "Each work-item takes {0} neighbouring elements one by one: take them as one vector, with {1}{0}.", run,
            site.kind == AccessKind::Load ? "vload" : "vstore");
    } else if (isDense(other) && costAlong(evidence, other) < 0.5 * costAlong(evidence, 0) && steps[0]) {
        finding.rewrite = other == 1 ? "reorder=y,x,z" : "reorder=z,y,x";
        finding.text +=
            formatText("Its neighbours in memory lie along {}: swap get_global_id(0) and get_global_id({}), "
                       "and the global size with them.",
                       axisLetters[other], other);
    } else if (isDense(0) && costAlong(evidence, 0) < 0.5 * costAlong(evidence, other)) {
        finding.text += finding.lws ? formatText("Make the group wider along x, such as {}.", size)
                                    : "Make the group wider along x.";
    } else if (isDense(0) || isDense(1) || isDense(2)) {
        finding.text +=
            formatText("The kernel's accesses run along different axes: {}pass a tile through local memory.",
                       finding.lws ? formatText("use a group that spans both, such as {}, or ", size) : "");
    } else if (finding.lws) {
        finding.text += formatText("A more compact group, such as {}, touches fewer.", size);
    } else {
        finding.text += "Let neighbouring work-items take neighbouring elements: interleave their shares of the work, "
                        "or keep each field in an array of its own.";
    }
}

} // namespace

std::optional<Cause> strideCause(const Evidence& evidence, bool fromData)
{
    const DeviceModel& device = evidence.explanation.device;
    auto cured = cureSites(evidence, [&](const AccessSite& site, std::size_t index, Workload& workload) {
        return isInBuffer(site) && site.addressFromData == fromData && pack(workload.counts[index], device.warp);
    });
    if (!cured)
        return std::nullopt;
    const std::size_t index = cured->costliest;
    const AccessSite& site = evidence.workload.profile->sites[index];
    const std::string effect = sectorsText(device, evidence.workload.counts[index]);
    KernelFinding finding{fromData ? FindingKind::ScatteredAccess : FindingKind::StridedAccess, site.place};
    if (fromData) {
        finding.text = formatText("{} at addresses that come from data, so {}. Order the data so that neighbouring "
                                  "work-items get neighbouring addresses.",
                                  accessText(site), effect);
        return Cause{finding, std::move(cured->without)};
    }
    const Size3& lws = evidence.workload.shape.lws;
    const auto step = evidence.steps[index][warpAxis(lws)];
    if (step && std::abs(*step) > site.bytes)
        finding.text = formatText("{} with a stride of {} between neighbouring work-items, so {}. ", accessText(site),
                                  distanceText(*step), effect);
    else if (lws[0] < device.warp.lanes)
        finding.text = formatText("{} in several rows at once, since the group is only {} wide, so {}. ",
                                  accessText(site), lws[0], effect);
    else
        finding.text = formatText("{} at irregular distances, so {}. ", accessText(site), effect);
    if (const auto conflict = setConflict(device, site, lws[0]))
        finding.text += formatText("At that stride, a row's {} lines compete for {} places in the cache. ", lws[0],
                                   conflict->places);
    adviseOnStride(evidence, index, finding);
    return Cause{finding, std::move(cured->without)};
}

} // namespace ndtune
