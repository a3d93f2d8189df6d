#include "engine/analysis/indexmodel.h"

#include <algorithm>

namespace ndtune {

std::set<std::size_t> IndexModel::sourcesOf(const Polynomial& value) const
{
    std::set<std::size_t> found;
    for (const auto& term : value.terms()) {
        for (const std::size_t symbol : term.first)
            found.insert(symbols[symbol].sources.begin(), symbols[symbol].sources.end());
    }
    return found;
}

bool IndexModel::dependsOn(const Polynomial& value, IndexSymbol::Kind kind) const
{
    return std::ranges::any_of(sourcesOf(value), [&](std::size_t source) { return symbols[source].kind == kind; });
}

std::optional<unsigned> IndexModel::axisOf(const Polynomial& value) const
{
    std::optional<unsigned> axis;
    for (const std::size_t source : sourcesOf(value)) {
        if (symbols[source].kind <= IndexSymbol::Kind::GroupId)
            axis = std::max(axis.value_or(0), static_cast<unsigned>(symbols[source].index));
    }
    return axis;
}

bool IndexModel::varies(std::size_t symbol) const
{
    using enum IndexSymbol::Kind;
    // An operand may be shared by many, so this looks at each symbol once.
    for (std::set<std::size_t> open{symbol}; !open.empty();) {
        const IndexSymbol& latest = symbols[open.extract(std::prev(open.end())).value()];
        if (latest.kind <= GroupId || latest.kind == Loaded || latest.kind == Counter || latest.kind == Unknown)
            return true;
        for (const Polynomial& operand : latest.operands)
            open.merge(operand.symbols());
    }
    return false;
}

} // namespace ndtune
