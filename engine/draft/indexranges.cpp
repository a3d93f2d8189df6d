#include "engine/draft/indexranges.h"

#include <algorithm>

namespace ndtune {

namespace {

bool isSentinel(const Polynomial& value)
{
    return value.coefficient({}) >= INT32_MAX / 2 || value.coefficient({}) <= INT32_MIN / 2;
}

} // namespace

IndexRanges::IndexRanges(const ModelledKernel& kernel, const DraftLaunch& launch, Amounts& amounts)
    : m_kernel(kernel), m_launch(launch), m_amounts(amounts), m_roles(contentRoles(kernel))
{
    for (const IndexSymbol& symbol : kernel.model.symbols) {
        std::set<std::size_t> arguments;
        if (symbol.kind == IndexSymbol::Kind::Argument)
            arguments.insert(m_arguments.size());
        for (std::size_t at = 0; at < symbol.operands.size() && symbol.kind != IndexSymbol::Kind::Loaded; ++at)
            arguments.merge(openIn(symbol.operands[at]));
        m_arguments.push_back(std::move(arguments));
    }
}

void IndexRanges::assign(std::size_t symbol, const Amount& value)
{
    m_values[symbol] = value;
    m_known.clear();
}

std::set<std::size_t> IndexRanges::openIn(const Polynomial& value) const
{
    std::set<std::size_t> open;
    for (const std::size_t symbol : value.symbols())
        open.insert(m_arguments[symbol].begin(), m_arguments[symbol].end());
    std::erase_if(open, [&](std::size_t symbol) { return m_values.contains(symbol); });
    return open;
}

IndexRanges::Range IndexRanges::product(const Range& first, const Range& second) const
{
    // With a tie, the product of the highs is the one that stays greatest at other sizes.
    Range range{first.low * second.low, first.high * second.high};
    for (const Amount& corner : {range.low, range.high, first.low * second.high, first.high * second.low})
        range = {m_amounts.lesser(range.low, corner), m_amounts.greater(range.high, corner)};
    return range;
}

IndexRanges::Range IndexRanges::of(const Polynomial& value)
{
    Range sum;
    for (const auto& [factors, coefficient] : value.terms()) {
        Range term{coefficient, coefficient};
        for (const std::size_t factor : factors) {
            if (!m_known.contains(factor))
                m_known[factor] = ofSymbol(factor);
            term = product(term, m_known[factor]);
        }
        sum.low += term.low;
        sum.high += term.high;
    }
    return sum;
}

IndexRanges::Range IndexRanges::ofLoaded(const IndexSymbol& symbol)
{
    const ArgumentFacts& argument = m_kernel.facts.arguments[symbol.index];
    const auto lastElement = [&] {
        const auto bytes =
            static_cast<std::int64_t>(sizeOf((argument.accessedAs ? *argument.accessedAs : *argument.type).scalar));
        return m_amounts.quotient(of(symbol.operands[0]).high, bytes);
    };
    switch (m_roles[symbol.index]) {
    case ContentRole::Tickets:
        return {0, m_launch.items() - 1};
    case ContentRole::RowStarts:
        return {0, lastElement() * draftRowLength};
    case ContentRole::Small:
        return {1, largestSmallContent};
    case ContentRole::Targets:
        return {0, lastElement()};
    case ContentRole::Sources:
        return {0, m_launch.axis(0).extent - 1};
    case ContentRole::Bins:
    case ContentRole::Data:
        break;
    }
    return {0, UINT8_MAX};
}

IndexRanges::Range IndexRanges::ofCounter(const IndexSymbol& symbol)
{
    constexpr std::int64_t usualTurns = 4;
    const Range start = of(symbol.operands[0]);
    const Amount step = of(symbol.operands[1]).high;
    if (symbol.operands.size() < 3)
        return {start.low, start.high + step * (usualTurns - 1)};
    const Amount limit = of(symbol.operands[2]).high;
    const std::int64_t stride = std::max<std::int64_t>(m_amounts.valueOf(step), 1);
    const bool landsOnLimit = start.low == start.high && m_amounts.valueOf(limit - start.low) % stride == 0;
    return {start.low, m_amounts.greater(limit - (landsOnLimit ? step : 1), start.low)};
}

IndexRanges::Range IndexRanges::ofUnknown(std::size_t number) const
{
    // Scaled, mirrored or hashed, a position mostly stays within the range of the id that it came from.
    const IndexModel& model = m_kernel.model;
    const Polynomial value = Polynomial::symbol(number);
    const auto index = model.axisOf(value);
    if (!index)
        return {};
    const DraftLaunch::Axis& axis = m_launch.axis(*index);
    return {0, (model.dependsOn(value, IndexSymbol::Kind::GlobalId)  ? axis.global
                : model.dependsOn(value, IndexSymbol::Kind::GroupId) ? axis.extent
                                                                     : axis.local) -
                   1};
}

IndexRanges::Range IndexRanges::ofSymbol(std::size_t number)
{
    using enum IndexSymbol::Kind;
    const IndexSymbol& symbol = m_kernel.model.symbols[number];
    if (symbol.kind < Argument) {
        const DraftLaunch::Axis& axis = m_launch.axis(symbol.index);
        const std::array<Range, 6> ranges{{{axis.offset, axis.global + (axis.offset - 1)},
                                           {0, axis.local - 1},
                                           {0, axis.groups - 1},
                                           {axis.local, axis.local},
                                           {axis.groups, axis.groups},
                                           {axis.global, axis.global}}};
        return ranges.at(static_cast<std::size_t>(symbol.kind));
    }
    if (symbol.kind == Argument)
        return m_values.contains(number) ? Range{m_values[number], m_values[number]} : Range();
    if (symbol.kind == Loaded)
        return ofLoaded(symbol);
    if (symbol.kind == Counter)
        return ofCounter(symbol);
    if (symbol.operands.empty())
        return ofUnknown(number);
    // A coordinate such as INT_MIN only says that there is nothing to read.
    std::vector<Polynomial> operands = symbol.operands;
    if (const auto mark = std::ranges::find_if(operands, isSentinel);
        symbol.kind == Either && operands.size() > 1 && mark != operands.end())
        operands.erase(mark);
    Range range = of(operands[0]);
    for (std::size_t at = 1; at < operands.size(); ++at) {
        const Range other = of(operands[at]);
        if (symbol.kind == Quotient) {
            const auto floor = [&](const Amount& dividend, const Amount& divisor) {
                const std::int64_t below = std::max<std::int64_t>(m_amounts.valueOf(divisor), 1);
                const std::int64_t above = m_amounts.valueOf(dividend);
                return above <= 0           ? Amount(above / below)
                       : above % below == 0 ? m_amounts.quotient(dividend, divisor)
                                            : m_amounts.quotient(dividend + 1, divisor) - 1;
            };
            range = {floor(range.low, other.high), floor(range.high, other.low)};
        } else if (symbol.kind == Remainder) {
            range = {0, m_amounts.greater(m_amounts.lesser(other.high - 1, range.high), 0)};
        } else {
            range = {symbol.kind == Greatest ? m_amounts.greater(range.low, other.low)
                                             : m_amounts.lesser(range.low, other.low),
                     symbol.kind == Least ? m_amounts.lesser(other.high, range.high)
                                          : m_amounts.greater(range.high, other.high)};
        }
    }
    return range;
}

} // namespace ndtune
