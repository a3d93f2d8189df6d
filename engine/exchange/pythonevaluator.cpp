#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/pythonvalues.h"

#include <algorithm>
#include <limits>

namespace ndtune::python {

namespace {

using Integer = std::int64_t;

void checkListSize(std::size_t size)
{
    if (size > maxListSize)
        throw InputError(formatText("a list is longer than the limit of {} values", maxListSize));
}

} // namespace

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
