#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/exchange/python.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace ndtune::python {

namespace {

using Kind = Node::Kind;

bool isWordCharacter(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

[[noreturn]] void failTooDeep()
{
    throw InputError(formatText("the expression nests deeper than the limit of {} levels", maxDepth));
}

void append(Node& parent, Node operand)
{
    parent.depth = std::max(parent.depth, operand.depth + 1);
    if (parent.depth > maxDepth)
        failTooDeep();
    parent.operands.push_back(std::move(operand));
}

template <typename... Operands>
Node makeNode(Kind kind, std::string_view text, Operands... operands)
{
    Node node{kind, std::string(text)};
    (append(node, std::move(operands)), ...);
    return node;
}

/// Recursive descent, one function for each level of Python's precedence.
class Parser {
public:
    explicit Parser(std::string_view text) : m_rest(trimmed(text)) {}

    Node whole()
    {
        Node node = conditional();
        if (!m_rest.empty())
            fail("the end");
        return node;
    }

private:
    using Level = Node (Parser::*)();

    [[noreturn]] void fail(const std::string& expected) const
    {
        throw InputError(formatText("expected {} at {}", expected, m_rest.empty() ? "the end" : inQuotes(m_rest)));
    }

    std::string_view take(std::size_t length)
    {
        const auto taken = m_rest.substr(0, length);
        m_rest = trimmed(m_rest.substr(length));
        return taken;
    }

    bool accept(std::string_view token)
    {
        if (!m_rest.starts_with(token) ||
            (isWordCharacter(token.back()) && m_rest.size() > token.size() && isWordCharacter(m_rest[token.size()])))
            return false;
        take(token.size());
        return true;
    }

    std::optional<std::string_view> acceptAny(std::initializer_list<std::string_view> tokens)
    {
        const auto* found = std::ranges::find_if(tokens, [&](std::string_view token) { return accept(token); });
        return found == tokens.end() ? std::nullopt : std::optional(*found);
    }

    void expect(std::string_view token)
    {
        if (!accept(token))
            fail(inQuotes(token));
    }

    /// Every recursion goes through here.
    Node nested(Level level)
    {
        if (++m_nesting > maxDepth)
            failTooDeep();
        Node node = (this->*level)();
        --m_nesting;
        return node;
    }

    Node chain(Level operand, std::initializer_list<std::string_view> operators)
    {
        Node left = (this->*operand)();
        while (const auto token = acceptAny(operators))
            left = makeNode(Kind::Operator, *token, std::move(left), (this->*operand)());
        return left;
    }

    Node conditional()
    {
        Node result = disjunction();
        if (!accept("if"))
            return result;
        Node condition = disjunction();
        expect("else");
        return makeNode(Kind::Conditional, "", std::move(condition), std::move(result), nested(&Parser::conditional));
    }

    Node disjunction() { return chain(&Parser::conjunction, {"or"}); }
    Node conjunction() { return chain(&Parser::negation, {"and"}); }
    Node negation()
    {
        return accept("not") ? makeNode(Kind::Operator, "not", nested(&Parser::negation)) : comparison();
    }

    Node comparison()
    {
        Node first = bitOr();
        auto token = acceptComparison();
        if (!token)
            return first;
        Node node = makeNode(Kind::Comparison, "", std::move(first));
        for (; token; token = acceptComparison()) {
            node.comparisons.emplace_back(*token);
            append(node, bitOr());
        }
        return node;
    }

    std::optional<std::string_view> acceptComparison()
    {
        if (!accept("not"))
            return acceptAny({"==", "!=", "<=", ">=", "<", ">", "in"});
        expect("in");
        return "not in";
    }

    Node bitOr() { return chain(&Parser::bitXor, {"|"}); }
    Node bitXor() { return chain(&Parser::bitAnd, {"^"}); }
    Node bitAnd() { return chain(&Parser::shift, {"&"}); }
    Node shift() { return chain(&Parser::sum, {"<<", ">>"}); }
    Node sum() { return chain(&Parser::product, {"+", "-"}); }
    Node product() { return chain(&Parser::signedPower, {"*", "//", "/", "%"}); }

    Node signedPower()
    {
        if (const auto sign = acceptAny({"-", "+"}))
            return makeNode(Kind::Operator, *sign, makeNode(Kind::Literal, ""), nested(&Parser::signedPower));
        Node base = atom();
        while (accept("[")) {
            base = makeNode(Kind::Index, "", std::move(base), nested(&Parser::conditional));
            expect("]");
        }
        return accept("**") ? makeNode(Kind::Operator, "**", std::move(base), nested(&Parser::signedPower)) : base;
    }

    Node atom()
    {
        if (accept("["))
            return items("]");
        if (accept("(")) {
            bool isList = false;
            Node inner = items(")", &isList);
            return isList ? std::move(inner) : std::move(inner.operands.front());
        }
        if (m_rest.starts_with('\'') || m_rest.starts_with('"'))
            return word();
        if (!m_rest.empty() && (m_rest.front() == '.' || (m_rest.front() >= '0' && m_rest.front() <= '9')))
            return number();
        if (const auto truth = acceptAny({"True", "False", "true", "false"}))
            return {.value = lowerCase(*truth) == "true"};

        const bool isMath = m_rest.starts_with("math.");
        take(isMath ? 5 : 0);
        const auto text = name();
        if (!accept("("))
            return makeNode(Kind::Name, isMath ? "math." + std::string(text) : text);
        Node arguments = items(")");
        if (arguments.kind == Kind::Comprehension)
            return makeNode(Kind::Call, text, std::move(arguments));
        arguments.kind = Kind::Call;
        arguments.text = text;
        return arguments;
    }

    std::string_view name()
    {
        const auto length =
            static_cast<std::size_t>(std::ranges::find_if_not(m_rest, isWordCharacter) - m_rest.begin());
        if (length == 0)
            fail("a value");
        return take(length);
    }

    /// A list or a comprehension, up to its closing bracket. `isList` is false for one item without a comma.
    Node items(std::string_view closer, bool* isList = nullptr)
    {
        Node node{Kind::List};
        bool bare = false;
        while (!accept(closer)) {
            append(node, nested(&Parser::conditional));
            if (node.operands.size() == 1 && accept("for")) {
                node.kind = Kind::Comprehension;
                node.text = name();
                expect("in");
                append(node, nested(&Parser::disjunction));
                if (accept("if"))
                    append(node, nested(&Parser::disjunction));
            } else if (accept(",")) {
                continue;
            }
            bare = node.operands.size() == 1;
            expect(closer);
            break;
        }
        if (isList != nullptr)
            *isList = !bare;
        return node;
    }

    Node word()
    {
        const auto end = m_rest.find(m_rest.front(), 1);
        if (end == std::string_view::npos || m_rest.substr(0, end).find('\\') != std::string_view::npos)
            fail("a closed string without backslashes");
        return {.value = std::string(take(end + 1).substr(1, end - 1))};
    }

    Node number()
    {
        std::size_t length = 0;
        const auto continues = [&](char c) {
            return isWordCharacter(c) || c == '.' || ((c == '+' || c == '-') && (m_rest[length - 1] | 0x20) == 'e');
        };
        while (length < m_rest.size() && continues(m_rest[length]))
            ++length;
        std::string digits(m_rest.substr(0, length));
        std::erase(digits, '_');
        Node node;
        if (const auto integer = parseInteger(digits))
            node.value = *integer;
        else if (const auto real = parseReal(digits); real && digits.find_first_of(".eE") != std::string::npos)
            node.value = *real;
        else
            fail("a decimal number within 64 bits");
        take(length);
        return node;
    }

    std::string_view m_rest;
    int m_nesting = 0;
};

} // namespace

Node parse(std::string_view text)
{
    if (text.size() > maxLength)
        throw InputError(formatText("the expression is longer than the limit of {}", formatBytes(maxLength)));
    return Parser(text).whole();
}

} // namespace ndtune::python
