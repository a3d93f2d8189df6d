#include "engine/draft/scalarvalues.h"

#include <algorithm>

namespace ndtune {

void ScalarValues::assign(std::size_t symbol, const Amount& value, Reason reason)
{
    ranges.assign(symbol, amounts.valueOf(value) == 1 ? 1 : value);
    reasons[symbol] = std::move(reason);
}

const ScalarPart& ScalarValues::partOf(std::size_t symbol) const
{
    static const ScalarPart unnamed;
    const auto found = std::ranges::find(parts, symbol, &ScalarPart::symbol);
    return found != parts.end() ? *found : unnamed;
}

bool ScalarValues::mayBeLimit(std::size_t symbol) const
{
    const ScalarPart& part = partOf(symbol);
    return !part.shiftsPosition || part.meaning.axis() || part.meaning.isCount();
}

const ScalarPart* ScalarValues::pairOf(const ScalarPart& part) const
{
    const auto found = std::ranges::find_if(
        parts, [&](const ScalarPart& other) { return other.symbol && part.meaning.pairsWith(other.meaning); });
    return found != parts.end() ? &*found : nullptr;
}

Amount ScalarValues::innerSize(const ScalarPart& part, std::int64_t value)
{
    return amounts.addSize(part.name + (part.block > 1 ? "_blocks" : ""),
                           holdsInteger(part.type, value) ? value : INT8_MAX / 2 + 1);
}

} // namespace ndtune
