#include "engine/draft/blockcounts.h"

#include <algorithm>

namespace ndtune {

std::map<std::size_t, std::int64_t> countInBlocks(IndexModel& model)
{
    // Smaller divisors give a window's radius, or turn a stride in bytes into one in elements.
    constexpr std::int64_t leastBlock = 16;
    constexpr std::int64_t largestBlock = 1024;
    const auto division = [&](const IndexSymbol& symbol) -> std::pair<std::size_t, std::int64_t> {
        const auto whole = symbol.kind == IndexSymbol::Kind::Quotient ? symbol.operands[0].asSymbol() : std::nullopt;
        if (!whole || model.symbols[*whole].kind != IndexSymbol::Kind::Argument)
            return {};
        return {*whole, symbol.operands[1].asConstant().value_or(0)};
    };
    std::map<std::size_t, std::int64_t> blocks;
    for (const IndexSymbol& symbol : model.symbols) {
        if (const auto [argument, block] = division(symbol); block >= leastBlock && block <= largestBlock)
            blocks[argument] = std::max(blocks[argument], block);
    }
    std::map<std::size_t, Polynomial> replacements;
    for (std::size_t number = 0; number < model.symbols.size(); ++number) {
        const auto [argument, divisor] = division(model.symbols[number]);
        if (blocks.contains(number))
            replacements[number] = Polynomial::symbol(number) * blocks[number];
        else if (divisor > 0 && blocks.contains(argument) && blocks[argument] % divisor == 0)
            replacements[number] = Polynomial::symbol(argument) * (blocks[argument] / divisor);
    }
    const auto replace = [&](Polynomial& value) {
        value = value.substituted([&](std::size_t number) {
            return replacements.contains(number) ? replacements[number] : Polynomial::symbol(number);
        });
    };
    if (blocks.empty())
        return blocks;
    for (IndexSymbol& symbol : model.symbols)
        std::ranges::for_each(symbol.operands, replace);
    for (IndexedAccess& access : model.accesses)
        std::ranges::for_each(access.position, replace);
    for (IndexComparison& comparison : model.comparisons)
        replace(comparison.difference);
    return blocks;
}

} // namespace ndtune
