#include "engine/draft/scalarrules.h"

#include "engine/base/format.h"

#include <algorithm>
#include <bit>

namespace ndtune {

namespace {

/// A power of two near the square root.
std::int64_t sideOf(std::int64_t area)
{
    return std::int64_t{1} << (std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(area, 1))) / 2);
}

} // namespace

bool solveBound(ScalarValues& values, bool lenient)
{
    for (const auto& [test, place] : values.positionTests) {
        // The test that ends a loop is about where the loop starts: i = id; i < n; i += all.
        const Polynomial atStart = test.substituted([&](std::size_t number) {
            const IndexSymbol& symbol = values.model.symbols[number];
            const bool isOwnTest = symbol.kind == IndexSymbol::Kind::Counter && symbol.operands.size() == 3 &&
                                   Polynomial::symbol(number) - symbol.operands[2] == test;
            return isOwnTest ? symbol.operands[0] : Polynomial::symbol(number);
        });
        const std::set<std::size_t> open = values.ranges.openIn(atStart);
        const unsigned axis = values.model.axisOf(atStart).value_or(0);
        if (open.size() != 1 || !(values.mayBeLimit(*open.begin()) || (lenient && !values.boundedAxes.contains(axis) &&
                                                                       !values.partOf(*open.begin()).isSubtracted)))
            continue;
        Polynomial position;
        Polynomial scale;
        std::int64_t divisor = 1;
        bool isLinear = true;
        for (const auto& [factors, coefficient] : atStart.terms()) {
            const Polynomial term(factors, coefficient);
            if (values.ranges.openIn(term).empty()) {
                position += term;
                continue;
            }
            const IndexSymbol& first = values.model.symbols[factors.front()];
            // x < (n + 3) / 4
            if (factors.size() == 1 && first.kind == IndexSymbol::Kind::Quotient && first.operands[1].asConstant()) {
                scale += first.operands[0].factorOf(*open.begin()) * -coefficient;
                divisor = *first.operands[1].asConstant();
            } else {
                scale += term.factorOf(*open.begin()) * -1;
            }
            isLinear = isLinear && !termVaries(values.model, factors);
        }
        const Amount reach = values.amounts.leading(values.ranges.of(position).high + 1);
        if (!isLinear || values.amounts.valueOf(reach) <= 0 || !values.ranges.openIn(scale).empty() ||
            values.amounts.valueOf(values.ranges.of(scale).high) <= 0)
            continue;
        const std::int64_t halo = 2 * values.launch.axis(axis).offset;
        values.boundedAxes.insert(axis);
        values.assign(*open.begin(), values.amounts.quotient(reach * divisor, values.ranges.of(scale).high) + halo,
                      {formatText("bounds {} at line {}", std::string(1, "xyz"[axis]), place.line)});
        return true;
    }
    return false;
}

bool clearWayForBound(ScalarValues& values)
{
    for (const auto& [test, place] : values.positionTests) {
        const std::set<std::size_t> open = values.ranges.openIn(test);
        // The limit is the likeliest of those that stand against the position.
        std::optional<std::pair<int, std::size_t>> limit;
        bool isProduct = false;
        for (const auto& [factors, coefficient] : test.terms()) {
            for (const std::size_t factor : factors) {
                if (coefficient > 0 || !open.contains(factor) || termVaries(values.model, factors) ||
                    !values.mayBeLimit(factor))
                    continue;
                const ArgumentName& name = values.partOf(factor).meaning;
                limit = std::max(limit, std::optional(std::pair((values.partOf(factor).multipliesPosition ? 2 : 0) +
                                                                    (name.axis() || name.isCount() ? 1 : 0),
                                                                factor)));
                isProduct = isProduct || values.ranges.openIn(Polynomial(factors, 1)).size() > 1;
            }
        }
        if (!limit || open.size() < 2)
            continue;
        const std::size_t other = *open.begin() != limit->second ? *open.begin() : *std::next(open.begin());
        const ScalarPart& part = values.partOf(other);
        const bool isFactor = isProduct && test.factorOf(limit->second).symbols().contains(other);
        // In y * width + x < n, the stride comes first.
        const Polynomial rows = test.factorOf(other);
        const bool isStride = rows.asSymbol() < IndexModel::launchSymbol(IndexSymbol::Kind::LocalId, 0) &&
                              values.model.axisOf(rows) > 0U &&
                              test.coefficient({IndexModel::launchSymbol(IndexSymbol::Kind::GlobalId, 0)}) != 0;
        if (isFactor)
            values.assign(other, values.innerSize(part, sideOf(values.amounts.valueOf(values.ranges.of(test).high))),
                          {formatText("bounds the launch at line {}", place.line)});
        else if (isStride && solveStride(values))
            return true;
        else
            values.assign(
                other,
                part.shiftsPosition && !part.divides && !part.meaning.isCount() && !part.meaning.isStride() ? 0 : 1,
                {"", true});
        return true;
    }
    return false;
}

bool solveDivisor(ScalarValues& values)
{
    using enum IndexSymbol::Kind;
    for (const IndexSymbol& symbol : values.model.symbols) {
        if (symbol.kind != Remainder || !values.ranges.openIn(symbol.operands[0]).empty())
            continue;
        const std::set<std::size_t> open = values.ranges.openIn(symbol.operands[1]);
        const Amount reach = values.amounts.leading(values.ranges.of(symbol.operands[0]).high + 1);
        if (open.empty() || !values.model.axisOf(symbol.operands[0]))
            continue;
        const bool splits = std::ranges::any_of(values.model.symbols, [&](const IndexSymbol& other) {
            return other.kind == Quotient && other.operands == symbol.operands;
        });
        // A flat launch is cut into rows. In one of several dimensions the quotient is a batch, of which one will do.
        const Polynomial scale = symbol.operands[1].factorOf(*open.begin());
        if (open.size() > 1 || (splits && values.kernel.facts.dimensions == 1))
            values.assign(*open.begin(),
                          values.innerSize(values.partOf(*open.begin()), sideOf(values.amounts.valueOf(reach))),
                          {"divides a position", false, false});
        else
            values.assign(*open.begin(),
                          values.amounts.greater(values.amounts.quotient(reach, values.ranges.of(scale).high), 1),
                          {"divides a position", false, false});
        return true;
    }
    return false;
}

} // namespace ndtune
