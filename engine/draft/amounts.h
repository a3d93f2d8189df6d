#pragma once

#include "engine/analysis/polynomial.h"

#include <string>

namespace ndtune {

/// A number of a draft, as a polynomial in the draft's sizes, so that it follows them when the user changes one.
using Amount = Polynomial;

/// The symbols of amounts, each with its text in a problem file and its value at the draft's own sizes.
class Amounts {
public:
    /// An entry of [sizes]. It gets another name where that one is taken.
    Amount addSize(const std::string& name, std::int64_t value);
    /// A name that the problem file knows in some other way: a parameter, or lws_x.
    Amount addName(const std::string& name, std::int64_t value);
    /// "width = 1024, height = 512".
    std::string sizesText() const;

    std::int64_t valueOf(const Amount& amount) const;
    /// As an expression of a problem file.
    std::string textOf(const Amount& amount) const;

    /// Rounded up. A divisor that is not positive counts as 1.
    Amount quotient(const Amount& dividend, const Amount& divisor);
    /// The greater or the lesser at the draft's own sizes.
    const Amount& greater(const Amount& first, const Amount& second) const;
    const Amount& lesser(const Amount& first, const Amount& second) const;
    /// The greatest at any sizes.
    Amount greatest(std::vector<Amount> amounts);
    /// Without the terms that are small beside the rest: width * height of width * height + width + 1.
    Amount leading(const Amount& amount) const;
    /// With another value for one name, also inside quotients.
    Amount with(const Amount& amount, const Amount& name, const Amount& value);

private:
    struct Symbol {
        std::string text;
        std::int64_t value = 0;
        bool isSize = false;
        Amount dividend, divisor; ///< of a quotient
    };

    Amount add(Symbol symbol);
    /// Cancels exact quotients against their divisors.
    Amount cancelled(const Amount& amount) const;

    std::vector<Symbol> m_symbols;
};

} // namespace ndtune
