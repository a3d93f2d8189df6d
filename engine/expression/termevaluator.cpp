#include "engine/base/text.h"
#include "engine/expression/term.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace ndtune {

namespace {

using Kind = Term::Kind;
using Integer = std::int64_t;

[[noreturn]] void overflow()
{
    throw InputError("the result overflows 64 bits");
}

bool isReal(const Value& value)
{
    return std::holds_alternative<double>(value);
}

double realOf(const Value& value)
{
    const auto number = toNumber(value);
    if (!number)
        throw InputError("the word " + inQuotes(toString(value)) + " is not a number");
    return *number;
}

Integer integerOf(const Value& value)
{
    if (const auto* integer = std::get_if<Integer>(&value))
        return *integer;
    const double real = std::trunc(realOf(value));
    if (std::abs(real) >= 0x1p63)
        overflow();
    return static_cast<Integer>(real);
}

Integer multiply(Integer a, Integer b)
{
    Integer product = 0;
    if (__builtin_mul_overflow(a, b, &product))
        overflow();
    return product;
}

Integer divide(Kind kind, Integer a, Integer b)
{
    if (b == 0)
        throw InputError("division by zero");
    if (b == -1 && a == std::numeric_limits<Integer>::min())
        overflow();
    const Integer quotient = a / b;
    const Integer rest = a % b;
    const bool below = rest != 0 && (rest < 0) != (b < 0);
    const bool above = rest != 0 && !below;
    switch (kind) {
    case Kind::Divide:
        return quotient;
    case Kind::Remainder:
        return rest;
    case Kind::FloorDiv:
        return quotient - (below ? 1 : 0);
    case Kind::FloorMod:
        return rest + (below ? b : 0);
    case Kind::CeilDiv:
        return quotient + (above ? 1 : 0);
    default:
        return multiply(quotient + (above ? 1 : 0), b);
    }
}

Integer power(Integer base, Integer exponent)
{
    Integer result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 != 0)
            result = multiply(result, base);
        if (exponent > 1)
            base = multiply(base, base);
    }
    return result;
}

Integer integerArithmetic(Kind kind, Integer a, Integer b)
{
    Integer result = 0;
    switch (kind) {
    case Kind::Add:
    case Kind::Subtract:
        if (kind == Kind::Add ? __builtin_add_overflow(a, b, &result) : __builtin_sub_overflow(a, b, &result))
            overflow();
        return result;
    case Kind::Multiply:
        return multiply(a, b);
    case Kind::BitOr:
        return a | b;
    case Kind::BitXor:
        return a ^ b;
    case Kind::BitAnd:
        return a & b;
    case Kind::ShiftLeft:
    case Kind::ShiftRight:
        if (b < 0 || b > 63)
            throw InputError("a shift is by 0 to 63 bits");
        return kind == Kind::ShiftLeft ? multiply(a, power(2, b)) : a >> b;
    case Kind::Min:
        return std::min(a, b);
    case Kind::Max:
        return std::max(a, b);
    case Kind::Pow:
        return power(a, b);
    default:
        return divide(kind, a, b);
    }
}

double realArithmetic(Kind kind, double a, double b)
{
    const auto quotient = [&] {
        if (b == 0)
            throw InputError("division by zero");
        return a / b;
    };
    switch (kind) {
    case Kind::Add:
        return a + b;
    case Kind::Subtract:
        return a - b;
    case Kind::Multiply:
        return a * b;
    case Kind::Min:
        return std::min(a, b);
    case Kind::Max:
        return std::max(a, b);
    case Kind::Pow:
        return std::pow(a, b);
    case Kind::Divide:
        return quotient();
    case Kind::Remainder:
        return a - b * std::trunc(quotient());
    case Kind::FloorDiv:
        return std::floor(quotient());
    case Kind::FloorMod:
        return a - b * std::floor(quotient());
    case Kind::CeilDiv:
        return std::ceil(quotient());
    case Kind::RoundUp:
        return b * std::ceil(quotient());
    default:
        throw InputError("bit operations need integers");
    }
}

Value arithmetic(Kind kind, const Value& a, const Value& b)
{
    if (!isReal(a) && !isReal(b) && (kind != Kind::Pow || integerOf(b) >= 0))
        return integerArithmetic(kind, integerOf(a), integerOf(b));
    const double result = realArithmetic(kind, realOf(a), realOf(b));
    if (!std::isfinite(result))
        throw InputError("the result is not a finite number");
    return result;
}

bool less(const Value& a, const Value& b)
{
    return isReal(a) || isReal(b) ? realOf(a) < realOf(b) : integerOf(a) < integerOf(b);
}

bool equal(const Value& a, const Value& b)
{
    if (a.index() == b.index() || std::holds_alternative<std::string>(a) || std::holds_alternative<std::string>(b))
        return a == b;
    return realOf(a) == realOf(b);
}

Value unary(Kind kind, const Value& a)
{
    const Value zero = Integer{0};
    switch (kind) {
    case Kind::Not:
        return realOf(a) == 0;
    case Kind::Negate:
        return arithmetic(Kind::Subtract, zero, a);
    case Kind::Invert:
        return arithmetic(Kind::BitXor, a, Integer{-1});
    case Kind::Abs:
        return less(a, zero) ? arithmetic(Kind::Subtract, zero, a) : a;
    case Kind::Real:
        return realOf(a);
    case Kind::Int:
        return integerOf(a);
    default:
        if (!less(zero, a))
            throw InputError("log2 needs a positive number");
        if (isReal(a))
            return std::log2(realOf(a));
        return Integer{63 - std::countl_zero(static_cast<std::uint64_t>(integerOf(a)))};
    }
}

Value binary(Kind kind, const Value& a, const Value& b)
{
    switch (kind) {
    case Kind::Equal:
        return equal(a, b);
    case Kind::Unequal:
        return !equal(a, b);
    case Kind::Less:
        return less(a, b);
    case Kind::LessEqual:
        return !less(b, a);
    case Kind::Greater:
        return less(b, a);
    case Kind::GreaterEqual:
        return !less(a, b);
    default:
        return arithmetic(kind, a, b);
    }
}

} // namespace

Value evaluate(const Term& term, const Variables& variables, const TermExtension* extension)
{
    const auto operand = [&](std::size_t index) { return evaluate(*term.operands[index], variables, extension); };
    const auto truth = [&](std::size_t index) { return realOf(operand(index)) != 0; };
    switch (term.kind) {
    case Kind::Constant:
        return term.constant;
    case Kind::Variable:
        return variables.at(term.slot);
    case Kind::Choose:
        return operand(truth(0) ? 1 : 2);
    case Kind::Or:
        return truth(0) || truth(1);
    case Kind::And:
        return truth(0) && truth(1);
    case Kind::Sum:
    case Kind::Element:
        return (*extension)(term);
    default:
        break;
    }
    Value result = operand(0);
    if (term.operands.size() == 1)
        return unary(term.kind, result);
    for (std::size_t index = 1; index < term.operands.size(); ++index) {
        if (term.kind != Kind::OneOf)
            result = binary(term.kind, result, operand(index));
        else if (equal(result, operand(index)))
            return true;
    }
    return term.kind == Kind::OneOf ? Value(false) : result;
}

} // namespace ndtune
