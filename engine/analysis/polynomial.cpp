#include "engine/analysis/polynomial.h"

#include <algorithm>
#include <iterator>

namespace ndtune {

Polynomial::Polynomial(std::int64_t constant) : Polynomial(Factors(), constant) {}

Polynomial::Polynomial(Factors factors, std::int64_t coefficient)
{
    std::ranges::sort(factors);
    add(factors, static_cast<std::uint64_t>(coefficient));
}

void Polynomial::add(const Factors& factors, std::uint64_t coefficient)
{
    if (coefficient == 0)
        return;
    const auto term = m_terms.try_emplace(factors, 0).first;
    term->second = static_cast<std::int64_t>(static_cast<std::uint64_t>(term->second) + coefficient);
    if (term->second == 0)
        m_terms.erase(term);
}

std::set<std::size_t> Polynomial::symbols() const
{
    std::set<std::size_t> found;
    for (const auto& term : m_terms)
        found.insert(term.first.begin(), term.first.end());
    return found;
}

std::optional<std::int64_t> Polynomial::asConstant() const
{
    return m_terms.empty() || m_terms.rbegin()->first.empty() ? std::optional(coefficient({})) : std::nullopt;
}

std::optional<std::size_t> Polynomial::asSymbol() const
{
    if (m_terms.size() != 1 || m_terms.begin()->first.size() != 1 || m_terms.begin()->second != 1)
        return std::nullopt;
    return m_terms.begin()->first.front();
}

std::int64_t Polynomial::coefficient(const Factors& factors) const
{
    const auto found = m_terms.find(factors);
    return found == m_terms.end() ? 0 : found->second;
}

Polynomial Polynomial::factorOf(std::size_t symbol) const
{
    return (*this - without(symbol)).dividedBy(Polynomial::symbol(symbol)).value_or(0);
}

Polynomial Polynomial::without(std::size_t symbol) const
{
    Polynomial rest = *this;
    std::erase_if(rest.m_terms, [&](const auto& term) { return std::ranges::binary_search(term.first, symbol); });
    return rest;
}

std::optional<Polynomial> Polynomial::dividedBy(const Polynomial& divisor) const
{
    if (divisor.m_terms.size() != 1)
        return std::nullopt;
    const auto& [by, number] = *divisor.m_terms.begin();
    Polynomial quotient;
    for (const auto& [factors, coefficient] : m_terms) {
        if (coefficient == INT64_MIN || coefficient % number != 0 || !std::ranges::includes(factors, by))
            return std::nullopt;
        Factors rest;
        std::ranges::set_difference(factors, by, std::back_inserter(rest));
        quotient.add(rest, static_cast<std::uint64_t>(coefficient / number));
    }
    return quotient;
}

Polynomial Polynomial::substituted(const std::function<Polynomial(std::size_t)>& valueOf) const
{
    Polynomial sum;
    for (const auto& [factors, coefficient] : m_terms) {
        Polynomial product = coefficient;
        for (const std::size_t factor : factors)
            product = product * valueOf(factor);
        sum += product;
    }
    return sum;
}

Polynomial& Polynomial::operator+=(const Polynomial& other)
{
    for (const auto& [factors, coefficient] : other.m_terms)
        add(factors, static_cast<std::uint64_t>(coefficient));
    return *this;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right)
{
    Polynomial product;
    for (const auto& [first, a] : left.m_terms) {
        for (const auto& [second, b] : right.m_terms) {
            Polynomial::Factors factors;
            std::ranges::merge(first, second, std::back_inserter(factors));
            product.add(factors, static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
        }
    }
    return product;
}

} // namespace ndtune
