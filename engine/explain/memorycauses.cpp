#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/explain/causes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>

namespace ndtune {

namespace {

constexpr std::array axisLetters{"x", "y", "z"};

/// Changes one site of a workload, and returns false where the cause does not apply to it.
using SiteCure = std::function<bool(const AccessSite&, std::size_t, Workload&)>;

struct CuredSites {
    Workload without;
    std::size_t costliest = 0;
};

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

std::string accessText(const AccessSite& site)
{
    const std::array verbs{"reads", "writes", "updates"};
    return formatText("Line {} {} {}", site.place.line, verbs.at(static_cast<std::size_t>(site.kind)),
                      inQuotes(site.buffer));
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
    adviseOnStride(evidence, index, finding);
    return Cause{finding, std::move(cured->without)};
}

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
