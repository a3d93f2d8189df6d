#include "engine/draft/scalarrules.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Whether a loop's counter moves through the neighbours of a work-item's position.
bool isWindow(const IndexModel& model, std::size_t counter)
{
    const auto shifts = [&](const Polynomial& position) {
        const Polynomial step = position.factorOf(counter);
        return step != 0 && model.symbols[counter].operands[1] == 1 &&
               std::ranges::any_of(position.symbols(), [&](std::size_t other) {
                   return model.symbols[other].kind != IndexSymbol::Kind::Counter &&
                          model.axisOf(Polynomial::symbol(other)) && position.factorOf(other) == step;
               });
    };
    const auto isShiftedInside = [&](const IndexSymbol& symbol) {
        return std::ranges::any_of(symbol.operands, shifts);
    };
    return std::ranges::any_of(
               model.accesses,
               [&](const IndexedAccess& access) { return std::ranges::any_of(access.position, shifts); }) ||
           std::ranges::any_of(model.symbols, isShiftedInside);
}

} // namespace

bool solveLoop(ScalarValues& values, bool lenient)
{
    for (std::size_t counter = 0; counter < values.model.symbols.size(); ++counter) {
        const IndexSymbol& symbol = values.model.symbols[counter];
        if (symbol.kind != IndexSymbol::Kind::Counter || symbol.operands.size() < 3)
            continue;
        const Polynomial length = symbol.operands[2] - symbol.operands[0];
        const bool followsPosition = values.model.dependsOn(length, IndexSymbol::Kind::GlobalId) ||
                                     values.model.dependsOn(length, IndexSymbol::Kind::GroupId);
        for (const std::size_t open : values.ranges.openIn(length)) {
            const ScalarPart& part = values.partOf(open);
            // An argument that also bounds a position gets its value from that, once the way is clear.
            const bool boundsPosition = std::ranges::any_of(
                values.positionTests, [&](const auto& test) { return test.first.coefficient({open}) < 0; });
            const bool canWait = followsPosition || (boundsPosition && values.mayBeLimit(open) &&
                                                     !isWindow(values.model, counter) && part.multipliesPosition);
            if (length.coefficient({open}) < 0 ||
                (lenient ? part.shiftsPosition || part.divides ||
                               !values.ranges.openIn(symbol.operands[2]).contains(open) || part.meaning.isStride()
                         : canWait))
                continue;
            const ArgumentName& name = part.meaning;
            const bool isIndex = std::ranges::any_of(values.model.accesses, [&](const IndexedAccess& access) {
                return std::ranges::count(access.loops, counter) > 0 &&
                       std::ranges::any_of(access.position, [&](const Polynomial& at) {
                           return values.model.contains(at, counter) ||
                                  (at.factorOf(open) == 0 && values.model.contains(at, open));
                       });
            });
            const bool isShared = values.model.dependsOn(symbol.operands[0], IndexSymbol::Kind::LocalId);
            const std::int64_t value =
                part.shrinksStep                                                                                     ? 1
                : symbol.operands[0].coefficient({open}) < 0                                                         ? 2
                : !isShared && (isWindow(values.model, counter) || name.has("kernel ksize filter mask window taps")) ? 3
                : !isIndex                                                                                           ? 4
                : isShared ? std::max<std::int64_t>(4 * values.choices.inner, 256)
                           : values.choices.inner;
            values.assign(open, value == 1 ? 1 : values.innerSize(part, value), {"limits a loop", value == 1, false});
            return true;
        }
    }
    return false;
}

bool solveShare(ScalarValues& values)
{
    // In n / get_num_groups(0), n must leave each group something to do.
    for (const IndexSymbol& symbol : values.model.symbols) {
        const auto divisor = symbol.kind == IndexSymbol::Kind::Quotient ? symbol.operands[1].asSymbol() : std::nullopt;
        if (!divisor)
            continue;
        const IndexSymbol& among = values.model.symbols[*divisor];
        const std::set<std::size_t> open = values.ranges.openIn(symbol.operands[0]);
        const bool isLaunch =
            among.kind == IndexSymbol::Kind::GroupCount || among.kind == IndexSymbol::Kind::GlobalSize;
        if (!isLaunch || open.size() != 1 || values.model.axisOf(symbol.operands[0]))
            continue;
        const DraftLaunch::Axis& axis = values.launch.axis(among.index);
        values.assign(*open.begin(), axis.extent * (axis.global == axis.extent ? 16 : 1024),
                      {"is shared out over the launch", false, false});
        return true;
    }
    return false;
}

} // namespace ndtune
