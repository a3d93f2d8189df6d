#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/python.h"

#include <algorithm>

namespace ndtune::python {

namespace {

using Kind = Node::Kind;

/// How tightly a translation binds. Users read translated constraints, so brackets appear only where C needs them.
enum class Binding { Choice, Or, And, Bits, Comparison, Sum, Product, Atom };

struct Text {
    std::string text;
    Binding binding = Binding::Atom;

    std::string within(Binding outer) const { return binding >= outer ? text : "(" + text + ")"; }
};

Text literal(const Value& value)
{
    std::string text = toString(value);
    if (!toNumber(value)) {
        if (text.find('\'') != std::string::npos)
            throw InputError("a word cannot hold a single quote: " + inQuotes(text));
        return {"'" + text + "'"};
    }
    if (std::holds_alternative<double>(value) && text.find_first_of(".e") == std::string::npos)
        text += ".0";
    return {text, text.starts_with('-') ? Binding::Sum : Binding::Atom};
}

class Translator {
public:
    Translator(const std::set<std::string>& variables, Evaluator& constants)
        : m_variables(variables), m_constants(constants)
    {
    }

    Text translate(const Node& node, bool asCondition = false)
    {
        Text result =
            varies(node) ? translateVarying(node, asCondition) : literal(m_constants.evaluate(node).asScalar());
        // Chained comparisons repeat their operands, and when nested they would do so exponentially.
        m_written += result.text.size();
        if (result.text.size() > maxLength || m_written > 8 * maxLength)
            throw InputError(formatText("the expression grows past the limit of {}", formatBytes(maxLength)));
        return result;
    }

private:
    bool varies(const Node& node) const
    {
        if (node.kind == Kind::Name)
            return m_variables.contains(node.text);
        if (measuresWholeList(node))
            return false;
        return std::ranges::any_of(node.operands, [this](const Node& operand) { return varies(operand); });
    }

    /// In max(tile) and the like, Kernel Tuner lets a parameter stand for the list of its values.
    bool measuresWholeList(const Node& node) const
    {
        return node.kind == Kind::Call && (node.text == "max" || node.text == "min" || node.text == "len") &&
               node.operands.size() == 1 && node.operands[0].kind == Kind::Name &&
               m_constants.names.contains(node.operands[0].text);
    }

    Text translateVarying(const Node& node, bool asCondition)
    {
        switch (node.kind) {
        case Kind::Name:
            return {node.text};
        case Kind::Operator:
            return operation(node, asCondition);
        case Kind::Comparison:
            return comparison(node);
        case Kind::Conditional:
            return choice(translate(node.operands[0], true), translate(node.operands[1]), translate(node.operands[2]));
        case Kind::Call:
            return call(node);
        case Kind::Index:
            return lookUp(node);
        default:
            throw InputError("a list that depends on parameters stands where one value is needed");
        }
    }

    static Text choice(const Text& condition, const Text& whenTrue, const Text& whenFalse)
    {
        return {condition.within(Binding::Or) + " ? " + whenTrue.within(Binding::Or) + " : " + whenFalse.text,
                Binding::Choice};
    }

    static Text infix(const Text& left, const std::string& operation, const Text& right, Binding binding)
    {
        const auto tighter = static_cast<Binding>(static_cast<int>(binding) + 1);
        return {left.within(binding) + " " + operation + " " + right.within(tighter), binding};
    }

    std::vector<std::string> elements(const Node& node)
    {
        std::vector<std::string> texts;
        if (node.kind == Kind::List) {
            for (const Node& operand : node.operands)
                texts.push_back(translate(operand).within(Binding::Or));
        } else if (varies(node)) {
            throw InputError("only a list that is written out may depend on parameters");
        } else {
            const Object list = m_constants.evaluate(node);
            for (const Value& value : list.asList())
                texts.push_back(literal(value).text);
        }
        return texts;
    }

    Text operation(const Node& node, bool asCondition)
    {
        const std::string& name = node.text;
        if (name == "not")
            return {"!" + translate(node.operands[0], true).within(Binding::Atom)};
        const bool isLogical = name == "and" || name == "or";
        const Text left = translate(node.operands[0], isLogical && asCondition);
        const Text right = translate(node.operands[1], isLogical && asCondition);
        if (isLogical && asCondition)
            return name == "and" ? infix(left, "&&", right, Binding::And) : infix(left, "||", right, Binding::Or);
        if (isLogical) // Python gives one of the operands.
            return name == "and" ? choice(left, right, left) : choice(left, left, right);
        if (name == "//" || name == "%" || name == "**") {
            const char* function = name == "//" ? "floor_div" : name == "%" ? "floor_mod" : "pow";
            return {formatText("{}({}, {})", function, left.text, right.text)};
        }
        if (name == "/")
            return infix({"real(" + left.text + ")"}, name, right, Binding::Product);
        if (name == "+" || name == "-" || name == "*")
            return infix(left, name, right, name == "*" ? Binding::Product : Binding::Sum);
        return {left.within(Binding::Sum) + " " + name + " " + right.within(Binding::Sum), Binding::Bits};
    }

    Text comparison(const Node& node)
    {
        Text all;
        for (std::size_t index = 0; index < node.comparisons.size(); ++index) {
            const std::string& name = node.comparisons[index];
            const Text left = translate(node.operands[index]);
            const Node& right = node.operands[index + 1];
            Text link;
            if (!name.ends_with("in"))
                link = {left.within(Binding::Sum) + " " + name + " " + translate(right).within(Binding::Sum),
                        Binding::Comparison};
            else if (const auto options = elements(right); options.empty())
                link = literal(name != "in");
            else
                link = {formatText("{}one_of({}, {})", name == "in" ? "" : "!", left.text, join(options, ", "))};
            all = index == 0 ? link : infix(all, "&&", link, Binding::And);
            if (all.text.size() > maxLength)
                break;
        }
        return all;
    }

    Text call(const Node& node)
    {
        const std::string& name = node.text;
        const bool isExtreme = name == "min" || name == "max";
        std::vector<std::string> arguments;
        if (isExtreme && node.operands.size() == 1) {
            arguments = elements(node.operands[0]);
        } else {
            for (const Node& operand : node.operands)
                arguments.push_back(translate(operand).text);
        }
        if (isExtreme && arguments.size() == 1)
            return {arguments[0], Binding::Or};
        if (isExtreme || (name == "pow" && arguments.size() == 2))
            return {name + "(" + join(arguments, ", ") + ")"};
        if (arguments.size() == 1) {
            if (name == "log2")
                return {"log2(real(" + arguments[0] + "))"};
            if (name == "abs" || name == "int" || name == "float")
                return {(name == "float" ? "real" : name) + "(" + arguments[0] + ")"};
            if (name == "sqrt")
                return {"pow(" + arguments[0] + ", 0.5)"};
            if (name == "floor")
                return {"int(floor_div(" + arguments[0] + ", 1))"};
            if (name == "ceil")
                return {"0 - int(floor_div(" + arguments[0] + ", -1))", Binding::Sum};
        }
        throw InputError(formatText("there is no function {} of {} arguments that depend on parameters", inQuotes(name),
                                    arguments.size()));
    }

    /// A place outside the list divides by zero, which is an error as it is in Python.
    Text lookUp(const Node& node)
    {
        const auto options = elements(node.operands[0]);
        const std::string place = translate(node.operands[1]).text;
        std::string text;
        for (std::size_t index = 0; index < options.size() && text.size() <= maxLength; ++index)
            text += formatText("one_of({}, {}, -{}) ? {} : ", place, index, options.size() - index, options[index]);
        return {text + formatText("1 / (0 * ({}))", place), Binding::Choice};
    }

    const std::set<std::string>& m_variables;
    Evaluator& m_constants;
    std::size_t m_written = 0;
};

} // namespace

std::string translate(const Node& node, const std::set<std::string>& variables, Evaluator& constants, bool asCondition)
{
    return Translator(variables, constants).translate(node, asCondition).text;
}

} // namespace ndtune::python
