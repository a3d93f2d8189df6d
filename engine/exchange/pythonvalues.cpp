#include "engine/exchange/pythonvalues.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

#include <algorithm>
#include <cmath>

namespace ndtune::python {

namespace {

using Integer = std::int64_t;

[[noreturn]] void failOverflow()
{
    throw InputError("a number is too large: integers have 64 bits");
}

double realOf(const Value& value)
{
    if (const auto number = toNumber(value))
        return *number;
    throw InputError(inQuotes(toString(value)) + " is not a number");
}

bool isInteger(const Value& value)
{
    return std::holds_alternative<Integer>(value) || std::holds_alternative<bool>(value);
}

Integer truncated(double real)
{
    if (std::abs(real) >= 0x1p63)
        failOverflow();
    return static_cast<Integer>(real);
}

Integer multiplied(Integer a, Integer b)
{
    if (__builtin_mul_overflow(a, b, &a))
        failOverflow();
    return a;
}

Integer raised(Integer base, Integer exponent)
{
    // Past 64, only the exponent's parity matters to the bases that do not overflow.
    Integer result = 1;
    for (auto left = std::min(exponent, 64 + exponent % 2); left > 0; --left)
        result = multiplied(result, base);
    return result;
}

Integer operateOnIntegers(const std::string& operation, Integer a, Integer b)
{
    if (operation == "+" || operation == "-") {
        if (operation == "+" ? __builtin_add_overflow(a, b, &a) : __builtin_sub_overflow(a, b, &a))
            failOverflow();
        return a;
    }
    if (operation == "*")
        return multiplied(a, b);
    if (operation == "**")
        return raised(a, b);
    if (operation == "//" || operation == "%") {
        if (b == -1)
            return operation == "%" ? 0 : multiplied(a, b);
        const bool roundedUp = a % b != 0 && (a < 0) != (b < 0);
        return operation == "%" ? a % b + (roundedUp ? b : 0) : a / b - (roundedUp ? 1 : 0);
    }
    if (operation == "<<" || operation == ">>") {
        if (b < 0)
            throw InputError("a shift is negative");
        return operation == ">>" ? a >> std::min<Integer>(b, 63) : a == 0 ? 0 : multiplied(a, raised(2, b));
    }
    return operation == "&" ? a & b : operation == "|" ? a | b : a ^ b;
}

double operateOnReals(const std::string& operation, double a, double b)
{
    if (operation == "%" || operation == "//") {
        const double rest = std::fmod(a, b);
        const double modulo = rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
        return operation == "%" ? modulo : std::round((a - modulo) / b);
    }
    if (operation == "**")
        return std::pow(a, b);
    return operation == "+" ? a + b : operation == "-" ? a - b : operation == "*" ? a * b : a / b;
}

Value finite(double real)
{
    if (!std::isfinite(real))
        throw InputError("a result is not a finite number");
    return real;
}

bool equal(const Value& a, const Value& b)
{
    return toNumber(a) && toNumber(b) ? !less(a, b) && !less(b, a) : a == b;
}

} // namespace

Integer integerOf(const Value& value)
{
    if (!isInteger(value))
        throw InputError(inQuotes(toString(value)) + " is not an integer");
    return std::holds_alternative<bool>(value) ? Integer{std::get<bool>(value)} : std::get<Integer>(value);
}

Value operateOnScalars(const std::string& operation, const Value& a, const Value& b)
{
    if ((operation == "/" || operation == "//" || operation == "%") && realOf(b) == 0)
        throw InputError("division by zero");
    const bool staysWhole = isInteger(a) && isInteger(b) && operation != "/" && (operation != "**" || realOf(b) >= 0);
    if (staysWhole || operation.find_first_of("<>&|^") != std::string::npos)
        return operateOnIntegers(operation, integerOf(a), integerOf(b));
    return finite(operateOnReals(operation, realOf(a), realOf(b)));
}

bool less(const Value& a, const Value& b)
{
    if (isInteger(a) && isInteger(b))
        return integerOf(a) < integerOf(b);
    return !toNumber(a) && !toNumber(b) ? a < b : realOf(a) < realOf(b);
}

bool holds(const std::string& comparison, const Object& left, const Object& right)
{
    const Value& a = left.asScalar();
    if (comparison.ends_with("in"))
        return std::ranges::any_of(right.asList(), [&](const Value& b) { return equal(a, b); }) == (comparison == "in");
    const Value& b = right.asScalar();
    if (comparison == "==" || comparison == "!=")
        return equal(a, b) == (comparison == "==");
    if (comparison == "<" || comparison == ">=")
        return less(a, b) == (comparison == "<");
    return less(b, a) == (comparison == ">");
}

std::optional<Value> applyToScalar(const std::string& function, const Value& value)
{
    if (function == "abs")
        return realOf(value) < 0 ? operateOnScalars("-", Integer{0}, value) : value;
    if (function == "float")
        return realOf(value);
    if (function == "sqrt" || function == "log2")
        return finite(function == "sqrt" ? std::sqrt(realOf(value)) : std::log2(realOf(value)));
    if (function != "int" && function != "ceil" && function != "floor" && function != "round")
        return std::nullopt;
    if (isInteger(value))
        return integerOf(value);
    const double real = realOf(value);
    return truncated(function == "ceil"    ? std::ceil(real)
                     : function == "floor" ? std::floor(real)
                     : function == "round" ? std::nearbyint(real)
                                           : real);
}

Object Object::listOf(std::vector<Value> values)
{
    return {.list = std::make_shared<const std::vector<Value>>(std::move(values))};
}

bool Object::isTrue() const
{
    if (list)
        return !list->empty();
    const auto number = toNumber(scalar);
    return number ? *number != 0 : !std::get<std::string>(scalar).empty();
}

const Value& Object::asScalar() const
{
    if (list)
        throw InputError("a list stands where one value is needed");
    return scalar;
}

const std::vector<Value>& Object::asList() const
{
    if (!list)
        throw InputError(inQuotes(toString(scalar)) + " stands where a list is needed");
    return *list;
}

} // namespace ndtune::python
