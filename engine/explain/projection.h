#pragma once

#include "engine/analysis/traceprofile.h"
#include "engine/analysis/warpshape.h"

namespace ndtune {

/// Works out the requests of any local size from one trace's samples along the axes, in well under a millisecond.
class Projection {
public:
    /// The profile must have samples, and outlive this.
    Projection(const TraceProfile& profile, const WarpShape& warp);

    /// By site. A site without samples keeps its traced counts.
    std::vector<RequestCounts> counts(const Size3& lws) const;
    double divergence(const Size3& lws) const;
    /// The offsets of a group's first warp at the site's first execution; empty where it has no samples.
    std::vector<std::int64_t> warpOffsets(std::size_t site, const Size3& lws) const;
    std::optional<std::int64_t> step(std::size_t site, std::size_t axis) const;

private:
    /// Executions of one site that differ only by a constant offset.
    struct Pattern {
        const AxisSample* sample = nullptr;
        std::vector<std::int64_t> origins;
    };
    using Distances = std::array<std::vector<std::int64_t>, 3>;

    Distances distancesIn(const AxisSample& sample, const Size3& lws, std::uint64_t group) const;
    void countRequests(const Pattern& pattern, const Distances& distances, RequestCounts& counts) const;

    const TraceProfile& m_profile;
    WarpShape m_warp;
    std::vector<Pattern> m_patterns;
};

} // namespace ndtune
