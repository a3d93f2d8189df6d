#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/python.h"

#include <algorithm>
#include <cmath>
#include <limits>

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

Integer integerOf(const Value& value)
{
    if (!isInteger(value))
        throw InputError(inQuotes(toString(value)) + " is not an integer");
    return std::holds_alternative<bool>(value) ? Integer{std::get<bool>(value)} : std::get<Integer>(value);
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

bool equal(const Value& a, const Value& b)
{
    return toNumber(a) && toNumber(b) ? !less(a, b) && !less(b, a) : a == b;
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

void checkListSize(std::size_t size)
{
    if (size > maxListSize)
        throw InputError(formatText("a list is longer than the limit of {} values", maxListSize));
}

} // namespace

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

void Evaluator::spend(std::size_t steps)
{
    m_steps += steps;
    if (m_steps > maxSteps)
        throw InputError(formatText("the expressions take more than the limit of {} steps", maxSteps));
}

Object Evaluator::list(std::vector<Value> values)
{
    checkListSize(values.size());
    spend(values.size());
    return Object::listOf(std::move(values));
}

Object Evaluator::evaluate(const Node& node)
{
    spend(1);
    switch (node.kind) {
    case Node::Kind::Literal:
        // Lists copy their words, so this bounds their memory too.
        if (const auto* word = std::get_if<std::string>(&node.value); word != nullptr && word->size() > 256)
            throw InputError("a string is longer than the limit of 256 characters");
        return {node.value};
    case Node::Kind::Name:
        if (const auto found = names.find(node.text); found != names.end())
            return found->second;
        throw InputError(inQuotes(node.text) + " is not defined");
    case Node::Kind::List: {
        std::vector<Value> values;
        for (const Node& operand : node.operands)
            values.push_back(evaluate(operand).asScalar());
        return list(std::move(values));
    }
    case Node::Kind::Operator:
        return operate(node);
    case Node::Kind::Comparison:
        return {compare(node)};
    case Node::Kind::Conditional:
        return evaluate(node.operands[evaluate(node.operands[0]).isTrue() ? 1 : 2]);
    case Node::Kind::Call:
        return call(node);
    case Node::Kind::Index: {
        const Object from = evaluate(node.operands[0]);
        const Integer size = std::ssize(from.asList());
        const Integer place = integerOf(evaluate(node.operands[1]).asScalar());
        if (place < -size || place >= size)
            throw InputError(formatText("a list of {} has no element {}", size, place));
        return {from.asList()[static_cast<std::size_t>(place < 0 ? place + size : place)]};
    }
    case Node::Kind::Comprehension:
        return comprehend(node);
    }
    return {};
}

Object Evaluator::operate(const Node& node)
{
    Object left = evaluate(node.operands[0]);
    if (node.text == "not")
        return {!left.isTrue()};
    if (node.text == "and" || node.text == "or")
        return left.isTrue() == (node.text == "or") ? left : evaluate(node.operands[1]);
    const Object right = evaluate(node.operands[1]);
    if (left.list || right.list)
        return operateOnLists(node.text, left, right);
    return {operateOnScalars(node.text, left.scalar, right.scalar)};
}

Object Evaluator::operateOnLists(const std::string& operation, const Object& left, const Object& right)
{
    if (operation != "+")
        throw InputError(inQuotes(operation) + " does not work on lists");
    std::vector<Value> values = left.asList();
    values.insert(values.end(), right.asList().begin(), right.asList().end());
    return list(std::move(values));
}

bool Evaluator::compare(const Node& node)
{
    Object left = evaluate(node.operands[0]);
    for (std::size_t index = 0; index < node.comparisons.size(); ++index) {
        Object right = evaluate(node.operands[index + 1]);
        spend(right.list ? right.list->size() : 0);
        if (!holds(node.comparisons[index], left, right))
            return false;
        left = std::move(right);
    }
    return true;
}

Object Evaluator::call(const Node& node)
{
    const std::string& function = node.text;
    std::vector<Object> arguments;
    for (const Node& operand : node.operands) {
        arguments.push_back(evaluate(operand));
        spend(arguments.back().list ? arguments.back().list->size() : 0);
    }
    if (function == "range" && !arguments.empty() && arguments.size() <= 3)
        return range(arguments);
    if (function == "pow" && arguments.size() == 2)
        return {operateOnScalars("**", arguments[0].asScalar(), arguments[1].asScalar())};
    if ((function == "min" || function == "max") && !arguments.empty()) {
        std::vector<Value> values;
        for (const Object& argument : arguments) {
            if (arguments.size() == 1)
                values = argument.asList();
            else
                values.push_back(argument.asScalar());
        }
        if (values.empty())
            throw InputError(function + " of an empty list");
        return {function == "min" ? *std::ranges::min_element(values, less) : *std::ranges::max_element(values, less)};
    }
    if (arguments.size() == 1) {
        if (function == "list" || function == "tuple")
            return list(arguments[0].asList());
        if (function == "len")
            return {Integer{std::ssize(arguments[0].asList())}};
        if (const auto result = applyToScalar(function, arguments[0].asScalar()))
            return {*result};
    }
    throw InputError(formatText("there is no function {} of {} arguments", inQuotes(function), arguments.size()));
}

Object Evaluator::range(const std::vector<Object>& arguments)
{
    const auto argument = [&](std::size_t index) { return integerOf(arguments[index].asScalar()); };
    const Integer end = argument(arguments.size() == 1 ? 0 : 1);
    const Integer step = arguments.size() == 3 ? argument(2) : 1;
    if (step == 0)
        throw InputError("a range's step is zero");
    std::vector<Value> values;
    for (Integer at = arguments.size() == 1 ? 0 : argument(0); step > 0 ? at < end : at > end;) {
        values.emplace_back(at);
        checkListSize(values.size());
        if (__builtin_add_overflow(at, step, &at))
            break;
    }
    return list(std::move(values));
}

Object Evaluator::comprehend(const Node& node)
{
    const Object source = evaluate(node.operands[1]);
    auto hidden = names.extract(node.text);
    std::vector<Value> values;
    for (const Value& value : source.asList()) {
        names[node.text] = {value};
        if (node.operands.size() < 3 || evaluate(node.operands[2]).isTrue())
            values.push_back(evaluate(node.operands[0]).asScalar());
    }
    names.erase(node.text);
    names.insert(std::move(hidden));
    return list(std::move(values));
}

} // namespace ndtune::python
