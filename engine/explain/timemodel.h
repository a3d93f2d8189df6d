#pragma once

#include "engine/analysis/traceprofile.h"
#include "engine/explain/launchshape.h"

#include <optional>

namespace ndtune {

/// All that the model knows of one launch. A finding's cost is what the time falls by when its cause is taken out.
struct Workload {
    const TraceProfile* profile = nullptr;
    LaunchShape shape;
    std::vector<RequestCounts> counts; ///< by site; only their ratios count
    std::vector<double> accesses;      ///< by site, in the whole launch
    std::vector<bool> inMemory;        ///< by site: it is of a private array that cannot stay in registers
    double items = 0;
    double divergence = 0;
    double spilledBytes = 0; ///< for each work-item
    bool atomicsCollide = true;
    double itemShare = 1; ///< of its work that a work-item keeps, where that is split among more
};

/// With the profile's own counts and divergence.
Workload workloadOf(const TraceProfile& profile, const LaunchShape& shape, const KernelInfo& kernel);

/// Registers cannot be indexed, so such an access keeps its whole array in memory.
bool hasVaryingIndex(const AccessSite& site);

/// A CPU runs a group row by row, and needs a row's cache lines again in the next. Lines that lie a multiple of a large
/// power of two apart fall into the same few sets of its first cache, and evict each other.
struct SetConflict {
    std::uint64_t sets = 0;   ///< that the row's lines fall into
    std::uint64_t places = 0; ///< in those sets
};

/// Nothing on a GPU, and where the lines of a row of `width` work-items fit.
std::optional<SetConflict> setConflict(const DeviceModel& device, const AccessSite& site, std::uint64_t width);

/// How long each part of the device would take if nothing else held it up, in milliseconds.
struct ModelTimes {
    double instructions = 0;
    double firstCache = 0;  ///< looking up lines, and local memory's banks
    double sharedCache = 0; ///< moving sectors to and from the units
    double memory = 0;
    double latency = 0; ///< waiting for loads, with too few warps to hide it
    double groupStarts = 0;
    double atomics = 0;
    double launch = 0;

    /// The parts overlap, so this is a little over the longest.
    double total() const;
    double sum() const;
};

ModelTimes modelTimes(const DeviceModel& device, const Workload& workload);

} // namespace ndtune
