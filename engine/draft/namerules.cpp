#include "engine/draft/scalarrules.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ndtune {

namespace {

/// The least value at which the accesses at its multiples do not overlap.
Amount planeDistance(ScalarValues& values, std::size_t symbol)
{
    Amount reach = 1;
    std::int64_t unit = 0;
    for (const IndexedAccess& access : values.model.accesses) {
        const Polynomial& position = access.position.front();
        if (position.coefficient({symbol}) <= 0)
            continue;
        unit = std::gcd(unit, position.coefficient({symbol}));
        const auto bytes = static_cast<std::int64_t>(std::max<std::uint64_t>(access.bytes, 1));
        reach = values.amounts.greater(reach, values.ranges.of(position.without(symbol)).high + bytes);
    }
    return values.amounts.quotient(reach, unit);
}

} // namespace

void applyChoicesAndNames(ScalarValues& values)
{
    for (const ScalarPart& part : values.parts) {
        if (!part.symbol)
            continue;
        const ArgumentName& name = part.meaning;
        if (const auto chosen = values.choices.scalars.find(*part.symbol); chosen != values.choices.scalars.end()) {
            const std::array<Amount, 7> others{0,
                                               1,
                                               2,
                                               values.launch.axis(0).extent,
                                               values.launch.axis(1).extent,
                                               values.launch.extents(),
                                               values.choices.inner};
            values.assign(*part.symbol, others.at(static_cast<std::size_t>(chosen->second)), {"found by trial", true});
        } else if (isFloating(part.type)) {
            values.assign(*part.symbol, 1, {});
        } else if (values.choices.group == Size3{} &&
                   (givesGroupSize(values.model, *part.symbol, 0) || givesGroupSize(values.model, *part.symbol, 1))) {
            values.assign(*part.symbol, values.launch.axis(givesGroupSize(values.model, *part.symbol, 0) ? 0 : 1).local,
                          {"the size of a group", false, false});
        } else if (name.has("stride") && name.has("x") && values.pairOf(part) != nullptr) {
            values.assign(*part.symbol, guessFor(values, part), {"the size of an element", false, false});
        } else if (name.isOffset() && !name.axis() && !part.multipliesPosition && !part.divides) {
            const bool isGuess = part.isUsed && !part.shiftsPosition && !name.has("offset");
            values.assign(*part.symbol, 0, {isGuess ? "by its name" : "", isGuess});
        } else if (name.isMargin() && !name.has("type mode")) {
            values.assign(*part.symbol, name.has("radius rad") ? 2 : 1, {"by its name", part.isUsed});
        }
    }
}

Amount guessFor(ScalarValues& values, const ScalarPart& part)
{
    const ArgumentFacts& argument = values.kernel.facts.arguments[part.argument];
    const ArgumentName& name = part.meaning;
    if (name.isStride() && name.has("x")) {
        // The size of an element, of the buffer that was declared before it.
        for (std::size_t index = part.argument; index-- > 0;) {
            if (const ArgumentFacts& buffer = values.kernel.facts.arguments[index];
                buffer.kind == ArgumentFacts::Kind::Buffer)
                return buffer.accessedAs ? static_cast<std::int64_t>(sizeOf(buffer.accessedAs->scalar)) : 1;
        }
    }
    if (const ScalarPart* pair = values.pairOf(part);
        pair != nullptr && values.ranges.assigned().contains(*pair->symbol))
        return values.ranges.assigned().at(*pair->symbol);
    if (name.isOffset() && !part.divides)
        return 0;
    if (name.has("dilation dilate"))
        return 1;
    if (part.separatesPlanes && !part.multipliesPosition && !name.axis())
        return planeDistance(values, *part.symbol);
    // What is known of the source may do for the destination.
    for (const auto& [symbol, value] : values.ranges.assigned()) {
        if (name.endsLike(values.partOf(symbol).meaning) && !values.reasons.at(symbol).isGuess &&
            values.partOf(symbol).isUsed && holdsInteger(part.type, values.amounts.valueOf(value)))
            return value;
    }
    const std::size_t dimensions = values.kernel.facts.dimensions;
    const std::size_t axis = name.axis().value_or(name.isStride() && !name.has("z w") ? 0 : dimensions);
    const Amount extent = axis < dimensions ? values.launch.axis(axis).extent : values.launch.extents();
    // A size that is added to an address is the distance to another plane or row.
    const bool isSize = axis < dimensions || (name.isCount() && dimensions == 1 && !part.divides);
    if (isSize && !name.has("kernel filter block tile local") &&
        holdsInteger(part.type, values.amounts.valueOf(extent)))
        return extent;
    // Of two arguments that are compared, the one in the addresses is an index, which the other limits.
    if (part.isCompared && part.shiftsPosition)
        return 1;
    const auto limitsIndex = [&](const IndexComparison& test) {
        return !test.isEquality && test.difference.symbols().contains(*part.symbol) &&
               std::ranges::any_of(test.difference.symbols(),
                                   [&](std::size_t other) { return values.partOf(other).shiftsPosition; });
    };
    if (part.isCompared && !part.multipliesPosition && std::ranges::any_of(values.model.comparisons, limitsIndex))
        return values.choices.inner;
    return part.divides || part.multipliesPosition || (!part.shiftsPosition && argument.members.empty()) ? 1 : 0;
}

bool guessNext(ScalarValues& values)
{
    // A stride may be waiting for another factor, so those that the kernel uses go first.
    for (const bool used : {true, false}) {
        for (const ScalarPart& part : values.parts) {
            if (part.symbol && part.isUsed == used && !values.ranges.assigned().contains(*part.symbol)) {
                values.assign(*part.symbol, guessFor(values, part), {used ? "" : "not used", used});
                return true;
            }
        }
    }
    return false;
}

} // namespace ndtune
