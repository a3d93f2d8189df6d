#include "engine/program/aclmarks.h"

#include "engine/space/launchrules.h"
#include "engine/table/links.h"

#include <algorithm>
#include <limits>
#include <tuple>

namespace ndtune {

namespace {

/// Nearly every kernel takes groups of this many work-items. A larger size may be dropped for a limit that we do not
/// know.
constexpr std::uint64_t maxMarkVolume = 64;
/// About this many marks are weighed for one run, however large the table is.
constexpr std::size_t maxWeighings = 4'000'000;
/// A launch is about half as likely to have no row as to have one that is named after its kernel.
constexpr double noRowWeight = 0.5;
/// All the other rows of a group together.
constexpr double unlikelyWeight = 0.1;
/// A linked row prefers a new size, which tests the link again, but not at the cost of any open question.
constexpr double repeatWeight = 1e-9;

/// Larger groups first, since a marked run should not be slow.
std::vector<Size3> allMarks()
{
    std::vector<Size3> marks;
    for (std::uint64_t z = 1; z <= maxMarkVolume; ++z) {
        for (std::uint64_t y = 1; y * z <= maxMarkVolume; ++y) {
            for (std::uint64_t x = 1; x * y * z <= maxMarkVolume; ++x)
                marks.push_back({x, y, z});
        }
    }
    std::ranges::stable_sort(marks, std::greater(), volume);
    return marks;
}

/// ACL leaves the choice to the driver where a size exceeds the global size or the kernel's limit.
Size3 launchedSize(const Size3& mark, const SeenLaunch& launch)
{
    return volume(mark) != 0 && aclLaunches(mark, launch.gws, launch.maxGroupSize) ? mark : driverChoice;
}

bool driverRefuses(const Size3& lws, const SeenLaunch& launch)
{
    return !launch.nonUniformGroups && lws != driverChoice && paddedSize(launch.gws, lws) != launch.gws;
}

bool mayGive(const Size3& rowSize, const SeenLaunch& launch, const Size3& seen)
{
    const Size3 lws = launchedSize(rowSize, launch);
    return seen == lws || (seen == driverChoice && (volume(lws) > maxMarkVolume || driverRefuses(lws, launch)));
}

/// Two keys in three start with the first word of their kernel's name. This only orders the questions.
bool isNamedAfter(const std::string& key, const std::string& kernel)
{
    return key.starts_with(std::string_view(kernel).substr(0, kernel.find('_')));
}

} // namespace

RowFinder::RowFinder(std::vector<Row> rows, const std::vector<SeenLaunch>& launches)
    : m_rows(std::move(rows)), m_launchCount(launches.size())
{
    std::map<std::tuple<std::string, Size3, Size3, bool, std::uint64_t>, std::size_t> places;
    for (std::size_t index = 0; index < launches.size(); ++index) {
        const SeenLaunch& launch = launches[index];
        const auto [place, isNew] = places.try_emplace(
            {launch.kernel, launch.gws, launch.lws, launch.nonUniformGroups, launch.maxGroupSize}, m_groups.size());
        if (isNew) {
            Group& group = m_groups.emplace_back(Group{launch, launch.lws});
            for (std::uint32_t row = 0; row < m_rows.size(); ++row) {
                if (mayGive(m_rows[row].lws, launch, launch.lws))
                    group.rows.push_back(row);
            }
        }
        m_groups[place->second].members.push_back(index);
    }
}

bool RowFinder::isDone() const
{
    return std::ranges::all_of(m_groups, [](const Group& group) { return group.choices() == 1; });
}

std::vector<std::vector<RowFinder::Claim>> RowFinder::claimsOfRows() const
{
    // A row seldom serves two kernels.
    std::vector<const std::string*> knownKernels(m_rows.size());
    for (const Group& group : m_groups) {
        if (!group.mayHaveNoRow && group.rows.size() == 1)
            knownKernels[group.rows[0]] = &group.launch.kernel;
    }
    std::vector<std::vector<Claim>> claims(m_rows.size());
    for (std::size_t place = 0; place < m_groups.size(); ++place) {
        const Group& group = m_groups[place];
        const auto isLikely = [&](std::uint32_t row) {
            return knownKernels[row] ? *knownKernels[row] == group.launch.kernel
                                     : isNamedAfter(m_rows[row].key, group.launch.kernel);
        };
        // With no likely row, those whose kernel is still unknown are the next best.
        const bool hasLikely = std::ranges::any_of(group.rows, isLikely);
        for (const std::uint32_t row : group.rows) {
            const bool likely = hasLikely ? isLikely(row) : !knownKernels[row];
            claims[row].push_back({place, likely ? 1 : unlikelyWeight / static_cast<double>(group.rows.size())});
        }
    }
    return claims;
}

std::optional<double> RowFinder::costOf(const Size3& mark, const std::vector<Claim>& claims,
                                        const Crowding& crowding) const
{
    double cost = 0;
    for (const auto& [group, weight] : claims) {
        const Size3 lws = launchedSize(mark, m_groups[group].launch);
        if (driverRefuses(lws, m_groups[group].launch))
            return std::nullopt;
        if (const auto others = crowding[group].find(lws); others != crowding[group].end())
            cost += weight * others->second;
    }
    return cost;
}

std::vector<Size3> RowFinder::nextMarks() const
{
    const auto claims = claimsOfRows();
    Crowding crowding(m_groups.size());
    std::size_t claimCount = 1;
    for (std::size_t place = 0; place < m_groups.size(); ++place) {
        const Group& group = m_groups[place];
        crowding[place][group.lastSeen] = group.mayHaveNoRow ? noRowWeight : group.rows.size() == 1 ? repeatWeight : 0;
        claimCount += group.rows.size();
    }
    const std::vector<Size3> palette = allMarks();
    const std::size_t tries = std::clamp<std::size_t>(maxWeighings / claimCount, 2, palette.size());

    std::vector<Size3> marks(m_rows.size(), driverChoice);
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        double least = std::numeric_limits<double>::infinity();
        const auto weigh = [&](const Size3& mark) {
            if (const auto cost = costOf(mark, claims[row], crowding); cost && *cost < least) {
                least = *cost;
                marks[row] = mark;
            }
        };
        // These two launch anywhere. The last is slow, so it must earn its place.
        weigh(driverChoice);
        for (std::size_t tried = 0; tried < tries && least > 0; ++tried)
            weigh(palette[(row * tries + tried) % palette.size()]);
        weigh({1, 1, 1});
        for (const auto& [group, weight] : claims[row])
            crowding[group][launchedSize(marks[row], m_groups[group].launch)] += weight;
    }
    return marks;
}

void RowFinder::observe(const std::vector<Size3>& marks, const std::vector<std::optional<Size3>>& seen)
{
    std::vector<Group> groups;
    for (const Group& group : m_groups) {
        std::map<std::optional<Size3>, std::vector<std::size_t>> parts;
        for (const std::size_t member : group.members)
            parts[seen[member]].push_back(member);
        for (auto& [lws, members] : parts) {
            Group part{group.launch, lws.value_or(group.lastSeen), std::move(members), group.rows, group.mayHaveNoRow};
            if (lws) {
                std::erase_if(part.rows,
                              [&](std::uint32_t row) { return !mayGive(marks[row], part.launch, part.lastSeen); });
                part.mayHaveNoRow = part.mayHaveNoRow && *lws == part.launch.lws;
            }
            if (part.choices() == 0)
                m_contradictions += part.members.size();
            else if (!lws && part.choices() > 1)
                m_lost += part.members.size();
            else
                groups.push_back(std::move(part));
        }
    }
    m_groups = std::move(groups);
}

std::vector<std::optional<std::size_t>> RowFinder::rowsOfLaunches() const
{
    std::vector<std::optional<std::size_t>> rows(m_launchCount);
    for (const Group& group : m_groups) {
        for (const std::size_t member : group.members) {
            if (!group.mayHaveNoRow && group.rows.size() == 1)
                rows[member] = group.rows[0];
        }
    }
    return rows;
}

} // namespace ndtune
