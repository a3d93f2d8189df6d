#include "engine/search/parameterpool.h"

#include "engine/space/neighbours.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace ndtune {

namespace {

// Choosing a launch takes time in proportion to the pool. These limits keep it to about 2 ms.
constexpr std::size_t wholeSpaceLimit = 2500;
constexpr std::size_t maxScanned = 50'000;
constexpr int randomMembers = 700;
constexpr std::size_t promisingMembers = 400;
constexpr std::size_t expandedMembers = 12;
constexpr std::size_t expandedTrials = 8;

using ScoredPoints = std::vector<std::pair<double, std::size_t>>;

std::vector<std::size_t> highestScored(ScoredPoints scored, std::size_t count)
{
    count = std::min(count, scored.size());
    std::partial_sort(scored.begin(), scored.begin() + static_cast<std::ptrdiff_t>(count), scored.end(),
                      std::greater());
    std::vector<std::size_t> points;
    for (std::size_t rank = 0; rank < count; ++rank)
        points.push_back(scored[rank].second);
    return points;
}

/// Before any launch, only a local size's costs tell points apart.
ScoredPoints scoredByLocalSize(const Space& space, const ParameterFeatures& features, Random& random)
{
    ScoredPoints scored;
    for (std::size_t index = 0; index < std::min(space.size(), maxScanned); ++index) {
        const std::size_t point = space.size() <= maxScanned ? index : random.below(space.size());
        scored.emplace_back(features.expectedSpeed(point) * (1 + random.fraction() / 4), point);
    }
    return scored;
}

} // namespace

std::vector<std::size_t> chooseParameterPool(const Space& space, const ParameterFeatures& features, PoolHistory history,
                                             Random& random)
{
    std::vector<std::size_t> points;
    if (space.size() <= wholeSpaceLimit + history.tried) {
        points.resize(space.size());
        std::iota(points.begin(), points.end(), 0U);
        random.shuffle(points);
        return points;
    }
    for (int draw = 0; draw < randomMembers; ++draw)
        points.push_back(random.below(space.size()));

    if (history.untried.empty() && features.hasLocalSize())
        history.untried = scoredByLocalSize(space, features, random);
    const std::vector<std::size_t> promising =
        highestScored(std::move(history.untried), features.hasLocalSize() ? 2 * promisingMembers : promisingMembers);
    points.insert(points.end(), promising.begin(), promising.end());
    for (std::size_t rank = 0; rank < std::min(promising.size(), expandedMembers); ++rank)
        addNeighbours(space, promising[rank], false, points);
    for (std::size_t rank = 0; rank < std::min(history.leaders.size(), expandedTrials); ++rank) {
        if (const auto point = history.leaders[rank])
            addNeighbours(space, *point, rank == 0, points);
    }
    return points;
}

} // namespace ndtune
