#include "engine/table/rulelookup.h"

#include "engine/base/rewrittenkernel.h"
#include "engine/table/sizerule.h"
#include "engine/table/table.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace ndtune {

namespace {

/// No device has larger groups. It bounds the work for a typed row.
constexpr std::uint64_t largestFittedGroup = 16384;
/// A fitted size may have this many times fewer work-items than the row's, and be this many times narrower.
constexpr double maxShrinkage = 3;

bool isSizeCharacter(char c)
{
    return c == 'x' || (c >= '0' && c <= '9');
}

std::string withoutNumbers(std::string_view key)
{
    std::string rest(key);
    std::erase_if(rest, [](char c) { return c == '*' || isSizeCharacter(c); });
    return rest;
}

/// How many times larger the larger one is.
double timesApart(std::uint64_t a, std::uint64_t b)
{
    return static_cast<double>(std::max(a, b)) / static_cast<double>(std::max<std::uint64_t>(std::min(a, b), 1));
}

double sizeDistance(const Size3& a, const Size3& b)
{
    return timesApart(a[0], b[0]) * timesApart(a[1], b[1]) * timesApart(a[2], b[2]);
}

/// The number of work-items matters most. A narrower group splits its accesses to memory, so it counts more than a
/// wider one.
double groupDistance(const Size3& lws, const Size3& measured)
{
    const double fewer = timesApart(volume(lws), volume(measured));
    const double narrower = lws[0] < measured[0] ? timesApart(lws[0], measured[0]) : 1;
    return fewer > maxShrinkage || narrower > maxShrinkage ? HUGE_VAL
                                                           : fewer * fewer * narrower * sizeDistance(lws, measured);
}

std::optional<Size3> mostSimilarDivisor(const Size3& measured, const Size3& gws)
{
    const std::uint64_t items = std::min(volume(measured), largestFittedGroup);
    std::optional<Size3> best;
    double bestDistance = HUGE_VAL;
    // Devices allow less along z than along x and y, so z does not grow.
    for (std::uint64_t z = 1; z <= std::min(measured[2], items); ++z) {
        for (std::uint64_t y = 1; gws[2] % z == 0 && y * z <= items; ++y) {
            for (std::uint64_t x = 1; gws[1] % y == 0 && x * y * z <= items; ++x) {
                const double distance = gws[0] % x == 0 ? groupDistance({x, y, z}, measured) : HUGE_VAL;
                if (distance < bestDistance) {
                    best = {x, y, z};
                    bestDistance = distance;
                }
            }
        }
    }
    return best;
}

bool suitsAsItIs(const Row& row, const Size3& gws, bool anyGlobalSize)
{
    bool fits = volume(row.lws) != 0;
    for (std::size_t axis = 0; axis < 3 && !takesAnyGlobalSize(row); ++axis)
        fits = fits && row.lws[axis] <= gws[axis] && (anyGlobalSize || gws[axis] % row.lws[axis] == 0);
    return fits || row.lws == driverChoice;
}

} // namespace

bool matchesKeyPattern(std::string_view pattern, std::string_view key)
{
    for (const char wanted : pattern) {
        const auto length = static_cast<std::size_t>(
            wanted == '*' ? std::ranges::find_if_not(key, isSizeCharacter) - key.begin() : key.starts_with(wanted));
        if (length == 0)
            return false;
        key.remove_prefix(length);
    }
    return key.empty();
}

bool hasConstantArguments(const Row& row)
{
    return row.rewrite && !row.rewrite->terms.constants.empty();
}

bool takesAnyGlobalSize(const Row& row)
{
    return row.rewrite && row.rewrite->mapping.dimensions != 0;
}

RuleIndex::RuleIndex(const Table& table)
{
    for (std::size_t index = 0; index < table.size(); ++index) {
        if (const Row& row = table.row(index); row.rule && table.isInEffect(index))
            m_rows[withoutNumbers(row.rule->keys)].push_back(row);
    }
}

const Row* RuleIndex::find(std::string_view key, std::string_view deviceName, const Size3& gws,
                           UsableRewrites usable) const
{
    const auto candidates = m_rows.find(withoutNumbers(key));
    if (candidates == m_rows.end())
        return nullptr;
    std::vector<const Row*> serving;
    for (const Row& row : candidates->second) {
        const UsableRewrites needed = hasConstantArguments(row) ? UsableRewrites::All
                                      : row.rewrite             ? UsableRewrites::WithoutConstants
                                                                : UsableRewrites::None;
        bool serves = needed <= usable && (row.device.empty() || row.device == deviceName) &&
                      matchesKeyPattern(row.rule->keys, key);
        for (std::size_t axis = 0; axis < 3; ++axis)
            serves = serves && gws[axis] >= row.rule->minGws[axis] && gws[axis] <= row.rule->maxGws[axis];
        if (serves)
            serving.push_back(&row);
    }
    if (serving.empty())
        return nullptr;
    const Row* best = std::ranges::min(serving, {}, [&](const Row* row) {
        return std::pair(sizeDistance(row->gws, gws), std::string_view(row->key));
    });
    const auto rank = [&](const Row* row) {
        return std::tuple(!suitsAsItIs(*row, gws, false), !hasConstantArguments(*row), row->timeMs);
    };
    for (const Row* row : serving) {
        if (row->gws == best->gws && (row->rewrite || best->rewrite) && rank(row) < rank(best))
            best = row;
    }
    return best;
}

bool RuleIndex::covers(std::string_view key) const
{
    const auto candidates = m_rows.find(withoutNumbers(key));
    return candidates != m_rows.end() && std::ranges::any_of(candidates->second, [&](const Row& row) {
               return matchesKeyPattern(row.rule->keys, key);
           });
}

std::optional<Size3> localSizeByRule(const Row& row, const Size3& gws, bool anyGlobalSize)
{
    if (suitsAsItIs(row, gws, anyGlobalSize))
        return row.lws;
    return row.rule->fitsSize && volume(row.lws) != 0 ? mostSimilarDivisor(row.lws, gws) : std::nullopt;
}

} // namespace ndtune
