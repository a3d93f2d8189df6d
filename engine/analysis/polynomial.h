#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace ndtune {

/// A sum of products of numbered symbols, with whole coefficients, which wrap around where they overflow.
class Polynomial {
public:
    using Factors = std::vector<std::size_t>; ///< sorted; empty for the constant term
    using Terms = std::map<Factors, std::int64_t>;

    Polynomial(std::int64_t constant = 0);
    Polynomial(Factors factors, std::int64_t coefficient);
    static Polynomial symbol(std::size_t number) { return {Factors{number}, 1}; }

    /// None has a coefficient of zero.
    const Terms& terms() const { return m_terms; }
    std::set<std::size_t> symbols() const;
    std::optional<std::int64_t> asConstant() const;
    std::optional<std::size_t> asSymbol() const;
    std::int64_t coefficient(const Factors& factors) const;

    /// What multiplies the symbol, and the terms that lack it.
    Polynomial factorOf(std::size_t symbol) const;
    Polynomial without(std::size_t symbol) const;
    /// Where the divisor is one term, and divides every term.
    std::optional<Polynomial> dividedBy(const Polynomial& divisor) const;
    Polynomial substituted(const std::function<Polynomial(std::size_t)>& valueOf) const;

    Polynomial& operator+=(const Polynomial& other);
    friend Polynomial operator+(Polynomial left, const Polynomial& right) { return left += right; }
    friend Polynomial operator-(const Polynomial& left, const Polynomial& right) { return left + right * -1; }
    friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
    auto operator<=>(const Polynomial&) const = default;

    template <typename Archive>
    void serialize(Archive& archive)
    {
        archive(m_terms);
    }

private:
    void add(const Factors& factors, std::uint64_t coefficient);

    Terms m_terms;
};

} // namespace ndtune
