#include "engine/draft/amounts.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/expression/variables.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

Amount Amounts::add(Symbol symbol)
{
    const auto found = std::ranges::find(m_symbols, symbol.text, &Symbol::text);
    const auto number = static_cast<std::size_t>(found - m_symbols.begin());
    if (found == m_symbols.end())
        m_symbols.push_back(std::move(symbol));
    return Amount::symbol(number);
}

Amount Amounts::addSize(const std::string& name, std::int64_t value)
{
    const auto reserved = split("i sum min max abs pow log2 real int and or not true false", " ");
    std::string free = name;
    std::ranges::replace_if(free, [](char letter) { return !isIdentifier(std::string{'_', letter}); }, '_');
    while (std::ranges::count(m_symbols, free, &Symbol::text) + std::ranges::count(slots::fixedNames, free) +
               std::ranges::count(reserved, free) >
           0)
        free += "_size";
    return add({free, value, true});
}

Amount Amounts::addName(const std::string& name, std::int64_t value)
{
    return add({name, value});
}

std::string Amounts::sizesText() const
{
    std::vector<std::string> sizes;
    for (const Symbol& symbol : m_symbols) {
        if (symbol.isSize)
            sizes.push_back(formatText("{} = {}", symbol.text, symbol.value));
    }
    return join(sizes, ", ");
}

std::int64_t Amounts::valueOf(const Amount& amount) const
{
    // In reals, which cannot wrap around, and are exact for any size that could be launched.
    constexpr double largest = 1e18;
    double sum = 0;
    for (const auto& [factors, coefficient] : amount.terms()) {
        auto product = static_cast<double>(coefficient);
        for (const std::size_t factor : factors)
            product = std::clamp(product * static_cast<double>(m_symbols[factor].value), -largest, largest);
        sum += product;
    }
    return static_cast<std::int64_t>(std::clamp(sum, -largest, largest));
}

Amount Amounts::cancelled(const Amount& amount) const
{
    Amount result;
    for (const auto& [factors, coefficient] : amount.terms()) {
        Amount term(factors, coefficient);
        for (const std::size_t factor : factors) {
            const Symbol& symbol = m_symbols[factor];
            const auto rest = term.dividedBy(Amount::symbol(factor) * symbol.divisor);
            if (rest && valueOf(Amount::symbol(factor) * symbol.divisor) == valueOf(symbol.dividend))
                term = *rest * symbol.dividend;
        }
        result += term;
    }
    return result == amount ? result : cancelled(result);
}

std::string Amounts::textOf(const Amount& amount) const
{
    const Amount plain = cancelled(amount);
    std::vector<std::pair<Amount::Factors, std::int64_t>> terms(plain.terms().begin(), plain.terms().end());
    std::ranges::stable_sort(terms, std::greater(), [](const auto& term) { return term.first.size(); });
    std::string text;
    for (const auto& [factors, coefficient] : terms) {
        std::vector<std::string> parts;
        if (factors.empty() || (coefficient != 1 && coefficient != -1))
            parts.push_back(std::to_string(coefficient).substr(coefficient < 0 ? 1 : 0));
        for (const std::size_t factor : factors)
            parts.push_back(m_symbols[factor].text);
        text += (text.empty() ? (coefficient < 0 ? "-" : "") : coefficient < 0 ? " - " : " + ") + join(parts, " * ");
    }
    return text.empty() ? "0" : text;
}

Amount Amounts::quotient(const Amount& written, const Amount& by)
{
    const Amount dividend = cancelled(written);
    const Amount divisor = cancelled(by);
    const std::int64_t below = valueOf(divisor);
    if (below <= 0)
        return dividend;
    if (dividend == divisor)
        return 1;
    if (const auto exact = dividend.dividedBy(divisor))
        return *exact;
    const std::int64_t above = valueOf(dividend);
    const std::int64_t value = above / below + (above % below > 0 ? 1 : 0);
    if (dividend.asConstant() && divisor.asConstant())
        return value;
    return add({formatText("ceil_div({}, {})", textOf(dividend), textOf(divisor)), value, false, dividend, divisor});
}

const Amount& Amounts::greater(const Amount& first, const Amount& second) const
{
    return valueOf(second) > valueOf(first) ? second : first;
}

const Amount& Amounts::lesser(const Amount& first, const Amount& second) const
{
    return valueOf(second) < valueOf(first) ? second : first;
}

Amount Amounts::greatest(std::vector<Amount> amounts)
{
    std::ranges::transform(amounts, amounts.begin(), [&](const Amount& amount) { return cancelled(amount); });
    std::ranges::stable_sort(amounts, std::greater(), [&](const Amount& amount) { return valueOf(amount); });
    // One stays ahead of another if each term that it lacks is part of a term that it has more of.
    const auto staysAhead = [](const Amount& first, const Amount& second) {
        const Amount lead = first - second;
        return std::ranges::all_of(lead.terms(), [&](const auto& lacking) {
            return lacking.second > 0 || std::ranges::any_of(lead.terms(), [&](const auto& extra) {
                       return extra.second > 0 && std::ranges::includes(extra.first, lacking.first);
                   });
        });
    };
    constexpr std::size_t maxRivals = 3;
    std::vector<Amount> rivals;
    std::vector<std::string> texts;
    for (const Amount& amount : amounts) {
        const auto beats = [&](const Amount& rival) { return staysAhead(rival, amount); };
        const bool isClose = rivals.empty() || valueOf(amount) > valueOf(rivals.front()) / 64;
        if (isClose && rivals.size() < maxRivals && std::ranges::none_of(rivals, beats))
            texts.push_back(textOf(rivals.emplace_back(amount)));
    }
    if (rivals.size() <= 1)
        return rivals.empty() ? 0 : rivals.front();
    return add({"max(" + join(texts, ", ") + ")", valueOf(rivals.front())});
}

Amount Amounts::leading(const Amount& written) const
{
    constexpr double small = 0.13;
    const Amount amount = cancelled(written);
    const auto whole = std::abs(static_cast<double>(valueOf(amount)));
    Amount kept;
    for (const auto& [factors, coefficient] : amount.terms()) {
        const Amount term(factors, coefficient);
        if (std::abs(static_cast<double>(valueOf(term))) > small * whole)
            kept += term;
    }
    return kept == 0 ? amount : kept;
}

Amount Amounts::with(const Amount& amount, const Amount& name, const Amount& value)
{
    return cancelled(amount).substituted([&](std::size_t number) {
        const Symbol symbol = m_symbols[number];
        if (symbol.divisor != 0)
            return quotient(with(symbol.dividend, name, value), with(symbol.divisor, name, value));
        return name.asSymbol() == number ? value : Amount::symbol(number);
    });
}

} // namespace ndtune
