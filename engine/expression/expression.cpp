#include "engine/expression/expression.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/expression/term.h"

#include <cmath>
#include <cstring>

namespace ndtune {

Expression Expression::parse(std::string_view text, const Names& names, const Place& place)
{
    Expression expression;
    expression.m_text = trimmed(text);
    expression.m_place = place;
    try {
        expression.m_term = parseTerm(text, names);
    } catch (const InputError& error) {
        expression.fail(error.cause());
    }
    return expression;
}

Expression Expression::constant(const Value& value, const Place& place)
{
    Expression expression;
    expression.m_term = std::make_shared<const Term>(Term{.constant = value});
    expression.m_text = toString(value);
    expression.m_place = place;
    return expression;
}

Expression Expression::variable(std::size_t slot)
{
    Expression expression;
    expression.m_term =
        std::make_shared<const Term>(Term{.kind = Term::Kind::Variable, .slot = slot, .slotsUsed = slots::only(slot)});
    return expression;
}

Expression Expression::buffer(const std::string& name, std::size_t number)
{
    Expression expression;
    expression.m_term =
        std::make_shared<const Term>(Term{.kind = Term::Kind::Element, .constant = name, .slot = number});
    return expression;
}

Slots Expression::slotsUsed() const
{
    return m_term ? m_term->slotsUsed : slots::none;
}

void Expression::fail(const std::string& cause) const
{
    m_place.fail("in " + inQuotes(m_text) + ": " + cause);
}

Value Expression::value(const Variables& variables) const
{
    try {
        return evaluate(*m_term, variables);
    } catch (const InputError& error) {
        fail(error.cause());
    }
}

double Expression::number(const Variables& variables) const
{
    const Value result = value(variables);
    const auto number = toNumber(result);
    if (!number)
        fail("a number is needed, not the word " + inQuotes(toString(result)));
    return *number;
}

std::int64_t Expression::integer(const Variables& variables) const
{
    const Value result = value(variables);
    if (const auto* integer = std::get_if<std::int64_t>(&result))
        return *integer;
    const double real = number(variables);
    if (real != std::floor(real) || std::abs(real) > 0x1p53)
        fail("a whole number is needed, not " + toString(result));
    return static_cast<std::int64_t>(real);
}

std::uint64_t Expression::count(const Variables& variables, std::uint64_t least) const
{
    const std::int64_t result = integer(variables);
    if (result < 0 || static_cast<std::uint64_t>(result) < least)
        fail(formatText("the value is {}, but must be at least {}", result, least));
    return static_cast<std::uint64_t>(result);
}

void Expression::store(Scalar scalar, const Variables& variables, char* bytes) const
{
    if (isFloating(scalar)) {
        storeScalar(scalar, number(variables), bytes);
        return;
    }
    const std::int64_t result = integer(variables);
    if (!holdsInteger(scalar, result))
        fail(formatText("{} does not fit into the type {}", result, toString(scalar)));
    std::memcpy(bytes, &result, sizeOf(scalar));
}

bool Expression::holds(const Variables& variables) const
{
    return !m_term || number(variables) != 0;
}

std::vector<Expression> Expression::conjuncts() const
{
    if (m_term->kind != Term::Kind::And)
        return {*this};
    std::vector<Expression> all;
    for (const auto& operand : m_term->operands) {
        Expression part = *this;
        part.m_term = operand;
        for (auto& each : part.conjuncts())
            all.push_back(std::move(each));
    }
    return all;
}

TextTemplate TextTemplate::parse(std::string_view text, const Names& names, const Place& place)
{
    TextTemplate result;
    result.m_text = text;
    std::string literal;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool doubled = text.substr(at).starts_with("{{") || text.substr(at).starts_with("}}");
        if (doubled || text[at] != '{') {
            literal += text[at];
            at += doubled ? 1 : 0;
            continue;
        }
        const auto end = text.find('}', at);
        if (end == std::string_view::npos)
            place.fail("a brace is left open in " + inQuotes(text) + "; write {{ for the brace itself");
        result.m_parts.push_back(
            {std::move(literal), Expression::parse(text.substr(at + 1, end - at - 1), names, place)});
        literal = {};
        at = end;
    }
    result.m_parts.push_back({literal, {}});
    return result;
}

std::string TextTemplate::expand(const Variables& variables) const
{
    std::string text;
    for (const Part& part : m_parts)
        text += part.literal + (part.then ? toString(part.then.value(variables)) : "");
    return text;
}

Slots TextTemplate::slotsUsed() const
{
    Slots used = slots::none;
    for (const Part& part : m_parts)
        used |= part.then.slotsUsed();
    return used;
}

} // namespace ndtune
