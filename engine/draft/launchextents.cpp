#include "engine/draft/launchextents.h"

#include "engine/draft/scalarparts.h"

#include <algorithm>

namespace ndtune {

namespace {

/// A constant below this is more likely a tile or a special case than a size.
constexpr std::int64_t leastCompiledSize = 64;

/// The extent past which work-items would write over each other: the 512 of out[y * 512 + x], or of out[x] beside
/// out[512 + x].
std::optional<std::int64_t> roomInOutput(const ModelledKernel& kernel, std::size_t id,
                                         std::int64_t least = leastCompiledSize)
{
    std::optional<std::int64_t> room;
    std::map<std::pair<std::size_t, Polynomial>, std::int64_t> starts;
    for (const IndexedAccess& access : kernel.model.accesses) {
        const Polynomial& position = access.position.front();
        const std::int64_t step = position.factorOf(id).asConstant().value_or(0);
        if (!access.writes || access.isLocalArray || step <= 0)
            continue;
        const std::int64_t start = position.coefficient({});
        std::vector<std::int64_t> distances{
            std::abs(start - starts.try_emplace({access.target, position - start}, start).first->second)};
        for (const auto& [factors, coefficient] : position.terms()) {
            if (factors.size() == 1 && termVaries(kernel.model, factors))
                distances.push_back(coefficient);
        }
        for (const std::int64_t distance : distances) {
            if (distance / step >= least)
                room = std::min(room.value_or(INT64_MAX), distance / step);
        }
    }
    return room;
}

/// The greatest constant that the id is compared with, where no argument bounds it.
std::optional<std::int64_t> constantBound(const IndexModel& model, std::size_t id)
{
    constexpr std::int64_t round = 16;
    std::optional<std::int64_t> bound;
    for (const IndexComparison& comparison : model.comparisons) {
        const Polynomial test = positionTest(model, comparison).value_or(0);
        if (test.coefficient({id}) != 1)
            continue;
        const auto rest = test.without(id).asConstant();
        if (!rest)
            return std::nullopt;
        if (-*rest >= leastCompiledSize && -*rest < INT32_MAX / 2)
            bound = std::max(bound.value_or(0), (round - 1 - *rest) / round * round);
    }
    return bound;
}

/// The 3 of `if (c < 3) out[3 * pixel + c]`. A small constant is a size only where the output's layout agrees.
std::optional<std::int64_t> channelCount(const ModelledKernel& kernel, std::size_t axis)
{
    const std::size_t id = IndexModel::launchSymbol(IndexSymbol::Kind::GlobalId, axis);
    const auto room = roomInOutput(kernel, id, 2);
    if (!room || *room >= leastCompiledSize)
        return std::nullopt;
    const auto isBound = [&](const IndexComparison& comparison) {
        return positionTest(kernel.model, comparison) == Polynomial::symbol(id) - *room;
    };
    return std::ranges::any_of(kernel.model.comparisons, isBound) ? room : std::nullopt;
}

} // namespace

bool movesAlong(const IndexModel& model, std::size_t axis)
{
    const std::array ids{IndexModel::launchSymbol(IndexSymbol::Kind::GlobalId, axis),
                         IndexModel::launchSymbol(IndexSymbol::Kind::GroupId, axis)};
    const auto hasId = [&](const std::set<std::size_t>& sources) {
        return sources.contains(ids[0]) || sources.contains(ids[1]);
    };
    const auto moves = [&](const IndexedAccess& access) {
        // What is added up atomically may come from the id itself.
        return (access.atomic && hasId(model.used)) ||
               std::ranges::any_of(access.position,
                                   [&](const Polynomial& position) { return hasId(model.sourcesOf(position)); });
    };
    return !model.complete || std::ranges::any_of(model.accesses, moves);
}

Size3 firstExtents(const ModelledKernel& kernel, const Size3& group)
{
    Size3 extents{1, 1, 1};
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < kernel.facts.dimensions; ++axis) {
        if (const auto channels = channelCount(kernel, axis))
            extents[axis] = static_cast<std::uint64_t>(*channels);
        else if (movesAlong(kernel.model, axis))
            axes.push_back(axis);
    }
    constexpr std::array<Size3, 3> usual{{{1 << 20, 1, 1}, {1024, 1024, 1}, {128, 128, 64}}};
    for (const std::size_t axis : axes) {
        const std::size_t id = IndexModel::launchSymbol(IndexSymbol::Kind::GlobalId, axis);
        const auto room = roomInOutput(kernel, id);
        const auto groups = roomInOutput(kernel, IndexModel::launchSymbol(IndexSymbol::Kind::GroupId, axis));
        std::uint64_t& extent = extents[axis] =
            usual[axes.size() - 1][static_cast<std::size_t>(std::ranges::find(axes, axis) - axes.begin())];
        if (const auto bound = constantBound(kernel.model, id); bound || room)
            extent = static_cast<std::uint64_t>(std::min(bound.value_or(INT32_MAX), room.value_or(INT32_MAX)));
        else if (groups)
            extent = static_cast<std::uint64_t>(std::min<std::int64_t>(*groups, INT32_MAX)) *
                     std::max<std::uint64_t>(group[axis], 1);
    }
    return extents;
}

} // namespace ndtune
