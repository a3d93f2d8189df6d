#pragma once

#include "engine/analysis/traceprofile.h"
#include "engine/analysis/warpshape.h"

#include <span>

namespace ndtune {

/// How many distinct aligned pieces of `unit` bytes the accesses touch. The offsets must be sorted, and `unit` a power
/// of two.
std::uint64_t distinctUnits(std::span<const std::int64_t> offsets, std::uint32_t bytes, std::uint32_t unit);

/// Adds one request, given the offsets of its active lanes, which it sorts.
void countRequest(std::span<std::int64_t> offsets, const AccessSite& site, const WarpShape& warp,
                  RequestCounts& counts);

/// The median of the distances between neighbours' accesses, unless they are too irregular to have a usual one.
std::optional<std::int64_t> usualStep(std::vector<std::int64_t> steps);

/// A set of bytes.
class Footprint {
public:
    void add(std::int64_t offset, std::int64_t bytes);
    /// The union of its copies at each of the distances, which must be sorted.
    void spread(std::span<const std::int64_t> distances);
    void add(const Footprint& other);
    void clear() { m_ranges.clear(); }
    /// How many distinct aligned pieces of `unit` bytes it touches. `unit` is a power of two.
    std::uint64_t units(std::uint32_t unit);

private:
    void merge();

    std::vector<std::pair<std::int64_t, std::int64_t>> m_ranges;
    bool m_isSorted = true;
};

/// Gathers what one group touches, to share it out among the accesses of each buffer.
class GroupFootprints {
public:
    explicit GroupFootprints(const std::vector<AccessSite>& sites);

    void add(std::size_t site, std::span<const std::int64_t> offsets);
    void add(std::size_t site, const Footprint& footprint) { m_footprints[m_leaders[site]].add(footprint); }
    /// Sets the group figures of the counts, which are this group's by site, and starts afresh.
    void shareOut(std::vector<RequestCounts>& counts, const WarpShape& warp);

private:
    const std::vector<AccessSite>& m_sites;
    std::vector<std::size_t> m_leaders; ///< for each site, the first with the same buffer and kind
    std::vector<Footprint> m_footprints;
};

} // namespace ndtune
