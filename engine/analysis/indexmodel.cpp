#include "engine/analysis/indexmodel.h"

#include <algorithm>

namespace ndtune {

void IndexModel::dropUnusedSymbols()
{
    const auto forEachValue = [&](const auto& visit) {
        for (IndexedAccess& access : accesses)
            std::ranges::for_each(access.position, visit);
        for (IndexComparison& comparison : comparisons)
            visit(comparison.difference);
    };
    std::set<std::size_t> kept;
    const auto keep = [&](const Polynomial& value) { kept.merge(value.symbols()); };
    forEachValue(keep);
    for (const IndexedAccess& access : accesses)
        kept.insert(access.loops.begin(), access.loops.end());
    for (std::size_t number = symbols.size(); number-- > 0;) {
        if (symbols[number].kind <= IndexSymbol::Kind::Contents)
            kept.insert(number);
        if (kept.contains(number))
            std::ranges::for_each(symbols[number].operands, keep);
    }

    std::vector<std::size_t> numbers(symbols.size());
    const auto renumber = [&](Polynomial& value) {
        value = value.substituted([&](std::size_t number) { return Polynomial::symbol(numbers[number]); });
    };
    const auto renumbered = [&](const std::set<std::size_t>& old) {
        std::set<std::size_t> now;
        for (const std::size_t number : old)
            now.insert(numbers[number]);
        return now;
    };
    std::vector<IndexSymbol> remaining;
    for (const std::size_t number : kept) {
        numbers[number] = remaining.size();
        IndexSymbol& symbol = remaining.emplace_back(std::move(symbols[number]));
        std::ranges::for_each(symbol.operands, renumber);
        symbol.sources = renumbered(symbol.sources);
    }
    symbols = std::move(remaining);
    used = renumbered(used);
    forEachValue(renumber);
    for (IndexedAccess& access : accesses)
        std::ranges::transform(access.loops, access.loops.begin(), [&](std::size_t number) { return numbers[number]; });
}

bool IndexModel::contains(const Polynomial& value, std::size_t symbol) const
{
    // Operands come first, so going down from the last looks at each symbol once.
    for (std::set<std::size_t> open = value.symbols(); !open.empty() && *open.rbegin() >= symbol;) {
        const std::size_t last = open.extract(std::prev(open.end())).value();
        if (last == symbol)
            return true;
        for (const Polynomial& operand : symbols[last].operands)
            open.merge(operand.symbols());
    }
    return false;
}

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

} // namespace ndtune
