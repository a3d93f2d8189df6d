#include "engine/explain/timemodel.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace ndtune {

namespace {

/// Costs as shares of the device's peaks, so that they carry over between devices. A GPU's were set on an H100.
struct DeviceCosts {
    double instruction = 0; ///< a warp's, in the time of its multiply-adds at the peak rate
    double lookUp = 0;      ///< of one line or one row of banks, in that of 128 multiply-adds
    // The rest are in the time that a large copy takes for one sector.
    double fetchedSector = 0;
    double fetchedLine = 0;
    double storedSector = 0;
    double partlyStoredSector = 0; ///< beside that; it must be merged with what is there
    double requestedSector = 0;    ///< for lines that a CPU's small cache has dropped since their last use
};

constexpr DeviceCosts gpuCosts{1, 1, 0.25, 0.3, 0.35, 1.1, 0};
constexpr DeviceCosts cpuCosts{4, 0.06, 0.3, 0.3, 0, 0, 0.1};
constexpr double memoryLatencyMs = 350e-6;
constexpr double instructionLatencyMs = 1.5e-6;
constexpr double barrierMs = 15e-6;
constexpr double atomicMs = 1e-6;
/// For a line that is evicted from a single set, in the time that a large copy takes for one. Set on an EPYC.
constexpr double evictedSector = 1.6;

/// A private array in memory is laid out lane by lane, so each distinct index is a line of its own.
RequestCounts asInterleaved(const AccessSite& site, RequestCounts counts, const WarpShape& warp)
{
    const double indices = counts.usedBytes / site.bytes;
    const double lanes = counts.accesses / counts.requests;
    counts.lines = indices * std::ceil(lanes * site.bytes / warp.lineBytes);
    counts.sectors = std::min(counts.accesses * std::ceil(site.bytes / 4.0),
                              indices * std::ceil(lanes * site.bytes / warp.sectorBytes));
    counts.usedBytes = counts.accesses * site.bytes;
    // The first cache holds a small array of every resident work-item, but not a large one.
    counts.groupSectors = counts.sectors * std::min(1.0, static_cast<double>(site.bufferBytes) / 1024);
    counts.groupLines = counts.lines * counts.groupSectors / counts.sectors;
    return counts;
}

double sectorsMoved(const DeviceModel& device, const AccessSite& site, const RequestCounts& counts)
{
    const DeviceCosts& costs = device.isCpu() ? cpuCosts : gpuCosts;
    // A GPU's first cache passes every store on.
    if (site.kind == AccessKind::Load || device.isCpu() || site.space == MemorySpace::Image)
        return costs.fetchedSector * counts.groupSectors + costs.fetchedLine * counts.groupLines +
               costs.requestedSector * counts.sectors;
    if (site.space == MemorySpace::Private)
        return costs.storedSector * counts.sectors;
    const double partial = std::min(counts.sectors, 2 * (counts.sectors - counts.usedBytes / device.warp.sectorBytes));
    return costs.storedSector * counts.sectors + costs.partlyStoredSector * partial;
}

/// The more sets the lines fall into, the more refills are under way at once.
double sectorsEvicted(const DeviceModel& device, const AccessSite& site, const RequestCounts& counts,
                      std::uint64_t width)
{
    const auto conflict = setConflict(device, site, width);
    if (!conflict)
        return 0;
    const double share = 1 - static_cast<double>(conflict->places) / static_cast<double>(2 * width);
    return evictedSector * share * (counts.sectors - counts.requests) / static_cast<double>(conflict->sets);
}

double lookUps(const DeviceModel& device, const AccessSite& site, const RequestCounts& counts)
{
    if (site.space == MemorySpace::Local && !device.isCpu())
        return counts.bankWays;
    // A texture unit takes four lanes at a time, and its tiles suit any direction.
    if (site.space == MemorySpace::Image && !device.isCpu())
        return counts.accesses / 4;
    return counts.lines;
}

/// Each buffer's sectors, as often as groups fetch them but at most once over the range that is touched.
double bytesFromMemory(const Workload& workload, std::uint32_t sectorBytes)
{
    std::map<std::pair<std::string_view, bool>, double> fetched;
    for (std::size_t index = 0; index < workload.counts.size(); ++index) {
        const AccessSite& site = workload.profile->sites[index];
        const RequestCounts& counts = workload.counts[index];
        const double perAccess = counts.accesses > 0 ? counts.groupSectors * sectorBytes / counts.accesses : site.bytes;
        if (site.space != MemorySpace::Local && site.space != MemorySpace::Private)
            fetched[{site.buffer, site.kind == AccessKind::Load}] += workload.accesses[index] * perAccess;
    }
    double bytes = 0;
    for (const auto& [key, amount] : fetched) {
        if (const BufferUse* use = workload.profile->trace.find(key.first)) {
            const Traffic& traffic = key.second ? use->read : use->written;
            bytes +=
                std::min({amount, static_cast<double>(traffic.end - traffic.begin), static_cast<double>(use->bytes)});
        }
    }
    return bytes;
}

/// A store may overlap the next load, so a work-item that alternates them waits for each load in turn.
double latencyOf(const DeviceModel& device, const Workload& workload)
{
    constexpr double loadsInFlight = 32;
    double loads = 0;
    double stores = 0;
    for (std::size_t index = 0; index < workload.counts.size(); ++index) {
        const AccessSite& site = workload.profile->sites[index];
        if (site.space != MemorySpace::Local && site.space != MemorySpace::Private)
            (site.kind == AccessKind::Load ? loads : stores) += workload.accesses[index] / workload.items;
    }
    const WorkCounts& work = workload.profile->work;
    const double waits = std::min(loads, std::max(stores, 1.0) + loads / loadsInFlight);
    const double itemMs = waits * memoryLatencyMs + work.barriers * barrierMs +
                          work.instructions / (1 - workload.divergence) * instructionLatencyMs;
    // A group holds its slots until its last warp ends, which costs the more, the fewer groups a unit holds.
    const double waves = workload.shape.waves * (1 + 1 / workload.shape.residentGroups);
    return itemMs * workload.itemShare * (device.kind == DeviceModel::Kind::GenericGpu ? waves : std::max(waves, 1.0));
}

/// Updates of one address take turns.
double atomicsOf(const DeviceModel& device, const Workload& workload, std::size_t index)
{
    const AccessSite& site = workload.profile->sites[index];
    const RequestCounts& counts = workload.counts[index];
    const auto units = static_cast<double>(device.units);
    if (site.space == MemorySpace::Local)
        return workload.accesses[index] * (1 - counts.usedBytes / site.bytes / counts.accesses) * atomicMs / units;
    const BufferUse* use = workload.profile->trace.find(site.buffer);
    const double addresses = use != nullptr ? std::max(1.0, use->written.launchBytes / site.bytes) : 1;
    return workload.accesses[index] * atomicMs / std::min(addresses, 4 * units) * (device.isCpu() ? 10 : 1);
}

} // namespace

Workload workloadOf(const TraceProfile& profile, const LaunchShape& shape, const KernelInfo& kernel)
{
    Workload workload{.profile = &profile,
                      .shape = shape,
                      .items = static_cast<double>(volume(profile.trace.gws)),
                      .divergence = profile.divergence.share,
                      .spilledBytes = static_cast<double>(kernel.spilledBytes)};
    constexpr std::uint64_t registerBytes = 512;
    const bool isAllInRegisters = kernel.registers != 0 && kernel.privateMemoryBytes == 0;
    std::set<std::string_view> indexed;
    for (const AccessSite& site : profile.sites) {
        if (hasVaryingIndex(site))
            indexed.insert(site.buffer);
    }
    for (const AccessSite& site : profile.sites) {
        workload.inMemory.push_back(site.space == MemorySpace::Private && !isAllInRegisters &&
                                    (site.bufferBytes > registerBytes || indexed.contains(site.buffer)));
        workload.counts.push_back(site.counts);
        workload.accesses.push_back(site.perItem * workload.items);
    }
    return workload;
}

bool hasVaryingIndex(const AccessSite& site)
{
    return site.space == MemorySpace::Private && site.counts.usedBytes > 1.01 * site.counts.requests * site.bytes;
}

std::optional<SetConflict> setConflict(const DeviceModel& device, const AccessSite& site, std::uint64_t width)
{
    // OpenCL does not tell a cache's shape. These hold for most x86 cores.
    constexpr std::uint64_t wayBytes = 4096;
    constexpr std::uint64_t ways = 8;
    const auto step = static_cast<std::uint64_t>(std::abs(site.steps[0].value_or(0)));
    if (!device.isCpu() || site.addressFromData || step == 0 || std::gcd(step, wayBytes) <= device.warp.lineBytes)
        return std::nullopt;
    const std::uint64_t sets = wayBytes / std::gcd(step, wayBytes);
    if (width <= sets * ways)
        return std::nullopt;
    return SetConflict{sets, sets * ways};
}

double ModelTimes::total() const
{
    double sum = 0;
    for (const double part : {instructions, firstCache, sharedCache, memory, latency, groupStarts, atomics})
        sum += part * part * part * part;
    return launch + std::sqrt(std::sqrt(sum));
}

double ModelTimes::sum() const
{
    return instructions + firstCache + sharedCache + memory + latency + groupStarts + atomics;
}

ModelTimes modelTimes(const DeviceModel& device, const Workload& workload)
{
    const DevicePeaks& peaks = device.peaks;
    const DeviceCosts& costs = device.isCpu() ? cpuCosts : gpuCosts;
    const LaunchShape& shape = workload.shape;
    const WorkCounts& work = workload.profile->work;
    const double multiplyAddMs = 2 / (peaks.gflops * 1e6);
    const double bytes = bytesFromMemory(workload, device.warp.sectorBytes);
    // A CPU's lines come from whichever cache holds the kernel's data.
    const double copied = device.isCpu() ? std::max(bytes, 0x1p20) : peaks.copies.back().bytes;
    const double sectorMs = device.warp.sectorBytes * peaks.copyMs(copied) / copied;
    // A CPU runs what does not fill a vector one by one.
    const double busyLanes = std::max(1 - shape.idleLanes, device.isCpu() ? 0.4 : 0) * (1 - workload.divergence);
    const double doubles = peaks.doubleGflops > 0 ? work.doubleFlops / (peaks.doubleGflops * 1e6) : 0;

    ModelTimes times{.instructions =
                         workload.items / busyLanes * (work.instructions * costs.instruction * multiplyAddMs + doubles),
                     .sharedCache = 2 * workload.items * workload.spilledBytes / device.warp.sectorBytes *
                                    costs.storedSector * sectorMs,
                     .memory = std::max(0.0, peaks.copyMs(bytes) - peaks.launchMs),
                     .latency = device.isCpu() ? 0 : latencyOf(device, workload),
                     .groupStarts = shape.groups * peaks.groupMs,
                     .launch = peaks.launchMs};
    for (std::size_t index = 0; index < workload.counts.size(); ++index) {
        const AccessSite& site = workload.profile->sites[index];
        const bool isPrivate = site.space == MemorySpace::Private;
        const RequestCounts& traced = workload.counts[index];
        if (traced.requests == 0 || (isPrivate && (device.isCpu() || !workload.inMemory[index])))
            continue;
        const RequestCounts counts = isPrivate ? asInterleaved(site, traced, device.warp) : traced;
        const double scale = workload.accesses[index] / counts.accesses;
        times.firstCache += scale * lookUps(device, site, counts) * costs.lookUp * 128 * multiplyAddMs;
        if (site.space != MemorySpace::Local)
            times.sharedCache +=
                scale * (sectorsMoved(device, site, counts) + sectorsEvicted(device, site, counts, shape.lws[0])) *
                sectorMs;
        if (site.kind == AccessKind::Atomic && workload.atomicsCollide)
            times.atomics += atomicsOf(device, workload, index);
    }
    for (double* ofUnits : {&times.instructions, &times.firstCache, &times.sharedCache})
        *ofUnits /= 1 - shape.tail;
    return times;
}

} // namespace ndtune
