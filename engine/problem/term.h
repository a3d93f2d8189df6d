#pragma once

#include "engine/problem/expression.h"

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
    };

    Kind kind = Kind::Constant;
    Value constant;
    std::size_t slot = 0;
    std::vector<std::shared_ptr<const Term>> operands;

    Slots slotsUsed = 0;
    std::size_t depth = 1;
    std::size_t size = 1;
};

// Both throw InputError without a place.
std::shared_ptr<const Term> parseTerm(std::string_view text, const Names& names);
Value evaluate(const Term& term, const Variables& variables);

} // namespace ndtune
