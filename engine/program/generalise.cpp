#include "engine/program/generalise.h"

#include "engine/table/rulelookup.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>

namespace ndtune {

namespace {

/// How far a rule reaches from its row along each axis.
constexpr std::uint64_t ruleReach = 4;

/// That part of the row's global size along each axis, in whole groups of the row and of the program.
Size3 smallerSize(const Row& row, const Size3& step, std::uint64_t divisor)
{
    Size3 gws = row.gws;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t unit =
            std::lcm(step[axis], takesAnyGlobalSize(row) ? 1 : std::max<std::uint64_t>(row.lws[axis], 1));
        gws[axis] = std::min(gws[axis], std::max(unit, gws[axis] / divisor / unit * unit));
    }
    return gws;
}

/// A size a little below the row's, which the row's local size does not divide.
std::optional<Size3> awkwardSize(const Row& row, const Size3& step)
{
    constexpr std::uint64_t maxSteps = 64;
    for (std::uint64_t steps = 1; steps <= maxSteps; ++steps) {
        Size3 gws = row.gws;
        bool divides = true;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (gws[axis] > 2 * steps * step[axis])
                gws[axis] -= steps * step[axis];
            divides = divides && gws[axis] % std::max<std::uint64_t>(row.lws[axis], 1) == 0;
        }
        if (!divides && localSizeByRule(row, gws))
            return gws;
    }
    return std::nullopt;
}

} // namespace

std::optional<SizeRule> checkedRule(const Row& row, const SizeRule& seen, const Size3& ownLws, const SizeChecker& check)
{
    const Size3 step = ownLws == driverChoice ? Size3{1, 1, 1} : ownLws;
    SizeRule rule{.keys = seen.keys, .fitsSize = true};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        rule.minGws[axis] = std::max<std::uint64_t>(std::min(seen.minGws[axis], row.gws[axis] / ruleReach), 1);
        rule.maxGws[axis] = std::max(seen.maxGws[axis], row.gws[axis] == 1 ? 1 : row.gws[axis] * ruleReach);
    }
    // A failed check at a quarter leaves half, and one at half leaves three quarters.
    for (const std::uint64_t divisor : {ruleReach, ruleReach / 2}) {
        const Size3 gws = smallerSize(row, step, divisor);
        const CheckResult result = gws != row.gws ? check(gws, row.lws) : CheckResult::NotSlower;
        if (result == CheckResult::Wrong)
            return std::nullopt;
        for (std::size_t axis = 0; axis < 3 && result != CheckResult::NotSlower; ++axis)
            rule.minGws[axis] = row.gws[axis] - row.gws[axis] * divisor / (2 * ruleReach);
        if (result != CheckResult::Slower)
            break;
    }
    Row fitting = row;
    fitting.rule = std::make_shared<const SizeRule>(rule);
    const auto gws = awkwardSize(fitting, step);
    const CheckResult result = gws ? check(*gws, *localSizeByRule(fitting, *gws)) : CheckResult::Unknown;
    if (result == CheckResult::Wrong)
        return std::nullopt;
    rule.fitsSize = result == CheckResult::NotSlower;
    return rule;
}

SizeRule ruleWithout(SizeRule rule, const Size3& measured, const Size3& harmed)
{
    std::array<double, 3> distances{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (harmed[axis] < rule.minGws[axis] || harmed[axis] > rule.maxGws[axis])
            return rule;
        distances[axis] = std::abs(std::log(static_cast<double>(harmed[axis]) / static_cast<double>(measured[axis])));
    }
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(distances) - distances.begin());
    const double halfway = std::sqrt(static_cast<double>(measured[axis]) * static_cast<double>(harmed[axis]));
    if (harmed[axis] > measured[axis])
        rule.maxGws[axis] = static_cast<std::uint64_t>(halfway);
    else
        rule.minGws[axis] = static_cast<std::uint64_t>(std::ceil(halfway));
    return rule;
}

} // namespace ndtune
