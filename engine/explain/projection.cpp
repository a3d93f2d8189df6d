#include "engine/explain/projection.h"

#include "engine/analysis/tracecounts.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ndtune {

namespace {

/// A sampled row repeats, shifted each time by its whole length.
std::int64_t distanceAt(const std::vector<std::int64_t>& row, std::int64_t position)
{
    const std::int64_t period = std::ssize(row) - 1;
    if (period == 0 || (position >= 0 && position <= period))
        return row[static_cast<std::size_t>(std::min(std::max<std::int64_t>(position, 0), period))];
    const std::int64_t within = (position % period + period) % period;
    const std::int64_t distance = row[static_cast<std::size_t>(within)];
    if (distance == idleLane || row.back() == idleLane)
        return idleLane;
    return distance + (position - within) / period * row.back();
}

/// Of `count` work-items from the group's `first`, x running fastest.
void laneOffsets(const std::array<std::vector<std::int64_t>, 3>& distances, std::size_t first, std::size_t count,
                 std::vector<std::int64_t>& offsets)
{
    const auto& [xs, ys, zs] = distances;
    std::size_t x = first % xs.size();
    std::size_t y = first / xs.size() % ys.size();
    std::size_t z = first / xs.size() / ys.size();
    for (offsets.clear(); offsets.size() < count && z < zs.size();) {
        offsets.push_back(xs[x] == idleLane || ys[y] == idleLane || zs[z] == idleLane ? idleLane
                                                                                      : xs[x] + ys[y] + zs[z]);
        if (++x < xs.size())
            continue;
        x = 0;
        y = (y + 1) % ys.size();
        z += y == 0 ? 1 : 0;
    }
}

} // namespace

Projection::Projection(const TraceProfile& profile, const WarpShape& warp) : m_profile(profile), m_warp(warp)
{
    // Where a site's executions all differ, a few stand for them.
    constexpr std::ptrdiff_t maxPatternsOfSite = 4;
    for (const AxisSample& sample : profile.axes.samples) {
        const auto isOfSite = [&](const Pattern& pattern) { return pattern.sample->site == sample.site; };
        const auto same = std::ranges::find_if(m_patterns, [&](const Pattern& pattern) {
            return isOfSite(pattern) && pattern.sample->distances == sample.distances;
        });
        if (same != m_patterns.end())
            same->origins.push_back(sample.origin);
        else if (std::ranges::count_if(m_patterns, isOfSite) < maxPatternsOfSite)
            m_patterns.push_back({&sample, {sample.origin}});
    }
}

Projection::Distances Projection::distancesIn(const AxisSample& sample, const Size3& lws, std::uint64_t group) const
{
    Distances distances;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t first = m_profile.axes.first[axis];
        const std::uint64_t groups = std::max<std::uint64_t>(m_profile.trace.gws[axis] / lws[axis], 1);
        const std::uint64_t start = ((first + lws[axis] - 1) / lws[axis] + group) % groups * lws[axis];
        for (std::uint64_t id = start; id < start + lws[axis]; ++id)
            distances[axis].push_back(id < m_profile.trace.gws[axis]
                                          ? distanceAt(sample.distances[axis], static_cast<std::int64_t>(id - first))
                                          : idleLane);
    }
    return distances;
}

void Projection::countRequests(const Pattern& pattern, const Distances& distances, RequestCounts& counts) const
{
    constexpr std::size_t sampledWarps = 4;
    const std::size_t items = distances[0].size() * distances[1].size() * distances[2].size();
    const std::size_t whole = items / m_warp.lanes;
    const std::size_t sampled = std::min(whole, sampledWarps);
    std::vector<std::int64_t> offsets;
    // Whole warps stand for each other, and a last part of one for itself. Each takes another execution's alignment.
    for (std::size_t index = 0; index <= sampled; ++index) {
        const bool isPart = index == sampled;
        laneOffsets(distances, (isPart ? whole : index * whole / sampled) * m_warp.lanes, m_warp.lanes, offsets);
        std::erase(offsets, idleLane);
        for (std::int64_t& offset : offsets)
            offset += pattern.origins[index % pattern.origins.size()];
        RequestCounts one;
        countRequest(offsets, m_profile.sites[pattern.sample->site], m_warp, one);
        counts.add(one, static_cast<double>(pattern.origins.size()) *
                            (isPart ? 1 : static_cast<double>(whole) / static_cast<double>(sampled)));
    }
}

std::vector<RequestCounts> Projection::counts(const Size3& lws) const
{
    // Neighbouring groups differ in alignment.
    constexpr std::uint64_t sampledGroups = 2;
    std::vector<RequestCounts> all(m_profile.sites.size());
    GroupFootprints footprints(m_profile.sites);
    for (std::uint64_t group = 0; group < sampledGroups; ++group) {
        std::vector<RequestCounts> counts(all.size());
        for (const Pattern& pattern : m_patterns) {
            const std::size_t site = pattern.sample->site;
            Distances distances = distancesIn(*pattern.sample, lws, group);
            countRequests(pattern, distances, counts[site]);
            Footprint footprint;
            for (const std::int64_t origin : pattern.origins)
                footprint.add(origin, m_profile.sites[site].bytes);
            for (auto& row : distances) {
                std::erase(row, idleLane);
                std::ranges::sort(row);
                row.erase(std::unique(row.begin(), row.end()), row.end());
                footprint.spread(row);
            }
            footprints.add(site, footprint);
        }
        footprints.shareOut(counts, m_warp);
        for (std::size_t site = 0; site < all.size(); ++site)
            all[site].add(counts[site], 1);
    }
    for (std::size_t site = 0; site < all.size(); ++site) {
        if (all[site].requests == 0)
            all[site] = m_profile.sites[site].counts;
    }
    return all;
}

double Projection::divergence(const Size3& lws) const
{
    // A warp's paths differ the more, the further it reaches along each axis.
    double useful = 1;
    double lanesLeft = m_warp.lanes;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double reach = std::min(static_cast<double>(lws[axis]), lanesLeft);
        useful *=
            std::pow(1 - m_profile.axes.divergence[axis], std::sqrt((reach - 1) / std::max(m_warp.lanes - 1, 1U)));
        lanesLeft = std::max(1.0, lanesLeft / reach);
    }
    return 1 - useful;
}

std::vector<std::int64_t> Projection::warpOffsets(std::size_t site, const Size3& lws) const
{
    std::vector<std::int64_t> offsets;
    const auto sample = std::ranges::find(m_profile.axes.samples, site, &AxisSample::site);
    if (sample == m_profile.axes.samples.end())
        return offsets;
    laneOffsets(distancesIn(*sample, lws, 0), 0, m_warp.lanes, offsets);
    for (std::int64_t& offset : offsets)
        offset += offset != idleLane ? sample->origin : 0;
    return offsets;
}

std::optional<std::int64_t> Projection::step(std::size_t site, std::size_t axis) const
{
    const auto sample = std::ranges::find(m_profile.axes.samples, site, &AxisSample::site);
    if (sample == m_profile.axes.samples.end())
        return std::nullopt;
    const auto& row = sample->distances[axis];
    std::vector<std::int64_t> steps;
    for (std::size_t index = 1; index < row.size(); ++index) {
        if (row[index] != idleLane && row[index - 1] != idleLane)
            steps.push_back(row[index] - row[index - 1]);
    }
    return usualStep(std::move(steps));
}

} // namespace ndtune
