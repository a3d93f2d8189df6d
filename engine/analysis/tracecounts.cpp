#include "engine/analysis/tracecounts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

namespace ndtune {

namespace {

void countBanks(std::span<const std::int64_t> offsets, std::uint32_t bytes, RequestCounts& counts)
{
    constexpr int shift = std::countr_zero(WarpShape::bankBytes);
    std::array<std::uint32_t, WarpShape::banks> words{};
    std::int64_t next = idleLane;
    double total = 0;
    for (const std::int64_t offset : offsets) {
        for (next = std::max(next, offset >> shift); next <= (offset + bytes - 1) >> shift; ++next, ++total)
            ++words[static_cast<std::uint64_t>(next) % WarpShape::banks];
    }
    counts.bankWays += *std::ranges::max_element(words);
    counts.leastBankWays += std::ceil(total / WarpShape::banks);
}

} // namespace

void RequestCounts::add(const RequestCounts& other, double weight)
{
    for (const auto sum :
         {&RequestCounts::requests, &RequestCounts::accesses, &RequestCounts::sectors, &RequestCounts::lines,
          &RequestCounts::usedBytes, &RequestCounts::bankWays, &RequestCounts::leastBankWays,
          &RequestCounts::groupSectors, &RequestCounts::groupLines, &RequestCounts::groupBytes})
        this->*sum += other.*sum * weight;
}

std::uint64_t distinctUnits(std::span<const std::int64_t> offsets, std::uint32_t bytes, std::uint32_t unit)
{
    const int shift = std::countr_zero(unit);
    std::int64_t count = 0;
    std::int64_t next = idleLane;
    for (const std::int64_t offset : offsets) {
        const std::int64_t end = ((offset + bytes - 1) >> shift) + 1;
        count += end - std::max(next, offset >> shift);
        next = end;
    }
    return static_cast<std::uint64_t>(count);
}

void countRequest(std::span<std::int64_t> offsets, const AccessSite& site, const WarpShape& warp, RequestCounts& counts)
{
    if (offsets.empty())
        return;
    if (!std::ranges::is_sorted(offsets))
        std::ranges::sort(offsets);
    counts.requests += 1;
    counts.accesses += static_cast<double>(offsets.size());
    counts.usedBytes += static_cast<double>(distinctUnits(offsets, site.bytes, 1));
    counts.sectors += static_cast<double>(distinctUnits(offsets, site.bytes, warp.sectorBytes));
    counts.lines += static_cast<double>(distinctUnits(offsets, site.bytes, warp.lineBytes));
    if (site.space == MemorySpace::Local)
        countBanks(offsets, site.bytes, counts);
}

std::optional<std::int64_t> usualStep(std::vector<std::int64_t> steps)
{
    if (steps.empty())
        return std::nullopt;
    std::ranges::sort(steps);
    const std::int64_t median = steps[steps.size() / 2];
    const auto near = std::ranges::count_if(
        steps, [&](std::int64_t step) { return std::abs(step - median) <= std::abs(median) / 10; });
    return 5 * near >= 2 * std::ssize(steps) ? std::optional(median) : std::nullopt;
}

void Footprint::add(std::int64_t offset, std::int64_t bytes)
{
    // Most accesses continue the last one, which keeps the list short.
    if (!m_ranges.empty() && offset >= m_ranges.back().first && offset <= m_ranges.back().second) {
        m_ranges.back().second = std::max(m_ranges.back().second, offset + bytes);
        return;
    }
    m_isSorted = m_ranges.empty() || (m_isSorted && offset > m_ranges.back().first);
    m_ranges.emplace_back(offset, offset + bytes);
}

void Footprint::add(const Footprint& other)
{
    for (const auto& [first, end] : other.m_ranges)
        add(first, end - first);
}

void Footprint::merge()
{
    if (m_isSorted)
        return;
    std::ranges::sort(m_ranges);
    for (const auto& [first, end] : std::exchange(m_ranges, {}))
        add(first, end - first);
}

void Footprint::spread(std::span<const std::int64_t> distances)
{
    merge();
    for (const auto& [first, end] : std::exchange(m_ranges, {})) {
        for (const std::int64_t distance : distances)
            add(first + distance, end - first);
    }
}

std::uint64_t Footprint::units(std::uint32_t unit)
{
    merge();
    const int shift = std::countr_zero(unit);
    std::int64_t count = 0;
    std::int64_t next = idleLane;
    for (const auto& [first, end] : m_ranges) {
        const std::int64_t from = std::max(next, first >> shift);
        next = std::max(from, ((end - 1) >> shift) + 1);
        count += next - from;
    }
    return static_cast<std::uint64_t>(count);
}

GroupFootprints::GroupFootprints(const std::vector<AccessSite>& sites) : m_sites(sites), m_footprints(sites.size())
{
    std::map<std::pair<std::string_view, AccessKind>, std::size_t> leaders;
    for (const AccessSite& site : sites)
        m_leaders.push_back(leaders.try_emplace({site.buffer, site.kind}, m_leaders.size()).first->second);
}

void GroupFootprints::add(std::size_t site, std::span<const std::int64_t> offsets)
{
    Footprint& footprint = m_footprints[m_leaders[site]];
    for (const std::int64_t offset : offsets)
        footprint.add(offset, m_sites[site].bytes);
}

void GroupFootprints::shareOut(std::vector<RequestCounts>& counts, const WarpShape& warp)
{
    std::vector<RequestCounts> totals(counts.size());
    for (std::size_t site = 0; site < counts.size(); ++site) {
        RequestCounts& total = totals[m_leaders[site]];
        total.sectors += counts[site].sectors;
        total.accesses += counts[site].accesses * m_sites[site].bytes;
        if (m_leaders[site] != site)
            continue;
        total.groupSectors = static_cast<double>(m_footprints[site].units(warp.sectorBytes));
        total.groupLines = static_cast<double>(m_footprints[site].units(warp.lineBytes));
        total.groupBytes = static_cast<double>(m_footprints[site].units(1));
        m_footprints[site].clear();
    }
    for (std::size_t site = 0; site < counts.size(); ++site) {
        const RequestCounts& total = totals[m_leaders[site]];
        if (counts[site].requests == 0)
            continue;
        counts[site].groupSectors = total.groupSectors * counts[site].sectors / total.sectors;
        counts[site].groupLines = total.groupLines * counts[site].sectors / total.sectors;
        counts[site].groupBytes = total.groupBytes * counts[site].accesses * m_sites[site].bytes / total.accesses;
    }
}

} // namespace ndtune
