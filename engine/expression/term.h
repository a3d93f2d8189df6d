#pragma once

#include "engine/expression/expression.h"

#include <functional>

namespace ndtune {

/// A node of an expression's tree. Derived values share their nodes with the expressions that use them.
struct Term {
    enum class Kind {
        Constant,
        Variable,
        Choose,
        Or,
        And,
        Not,
        Negate,
        Invert,
        BitOr,
        BitXor,
        BitAnd,
        ShiftLeft,
        ShiftRight,
        Equal,
        Unequal,
        Less,
        LessEqual,
        Greater,
        GreaterEqual,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        Min,
        Max,
        Abs,
        CeilDiv,
        RoundUp,
        FloorDiv,
        FloorMod,
        Pow,
        Log2,
        Real,
        Int,
        OneOf,
        // Only in formulas.
        Sum,     ///< of the second operand, as the variable in `slot` counts up to the first
        Element, ///< of the buffer numbered `slot` and named `constant`
    };

    Kind kind = Kind::Constant;
    Value constant;
    std::size_t slot = 0;
    std::vector<std::shared_ptr<const Term>> operands;

    Slots slotsUsed = 0;
    std::size_t depth = 1;
    std::size_t size = 1;
};

/// Gives the value of a formula's own kinds of term.
using TermExtension = std::function<Value(const Term&)>;

// Both throw InputError without a place.
std::shared_ptr<const Term> parseTerm(std::string_view text, const Names& names);
Value evaluate(const Term& term, const Variables& variables, const TermExtension* extension = nullptr);

} // namespace ndtune
