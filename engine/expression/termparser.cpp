#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/expression/term.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace ndtune {

namespace {

using Kind = Term::Kind;
using TermPointer = std::shared_ptr<const Term>;

struct Operator {
    std::string_view spelling;
    Kind kind;
    int precedence;
};

constexpr int comparisonPrecedence = 7;
constexpr int equalityPrecedence = 6;

// Longer spellings come before their prefixes.
constexpr std::array<Operator, 20> operators{{
    {"||", Kind::Or, 1},
    {"or", Kind::Or, 1},
    {"&&", Kind::And, 2},
    {"and", Kind::And, 2},
    {"|", Kind::BitOr, 3},
    {"^", Kind::BitXor, 4},
    {"&", Kind::BitAnd, 5},
    {"==", Kind::Equal, equalityPrecedence},
    {"!=", Kind::Unequal, equalityPrecedence},
    {"<<", Kind::ShiftLeft, 8},
    {">>", Kind::ShiftRight, 8},
    {"<=", Kind::LessEqual, comparisonPrecedence},
    {">=", Kind::GreaterEqual, comparisonPrecedence},
    {"<", Kind::Less, comparisonPrecedence},
    {">", Kind::Greater, comparisonPrecedence},
    {"+", Kind::Add, 9},
    {"-", Kind::Subtract, 9},
    {"*", Kind::Multiply, 10},
    {"/", Kind::Divide, 10},
    {"%", Kind::Remainder, 10},
}};

struct Function {
    std::string_view name;
    Kind kind;
    std::size_t operands;
    bool orMore;
};

constexpr std::array<Function, 12> functions{{
    {"min", Kind::Min, 2, true},
    {"max", Kind::Max, 2, true},
    {"one_of", Kind::OneOf, 2, true},
    {"abs", Kind::Abs, 1, false},
    {"log2", Kind::Log2, 1, false},
    {"real", Kind::Real, 1, false},
    {"int", Kind::Int, 1, false},
    {"ceil_div", Kind::CeilDiv, 2, false},
    {"round_up", Kind::RoundUp, 2, false},
    {"floor_div", Kind::FloorDiv, 2, false},
    {"floor_mod", Kind::FloorMod, 2, false},
    {"pow", Kind::Pow, 2, false},
}};

bool isWordCharacter(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

void checkDepth(std::size_t depth)
{
    if (depth > Expression::maxDepth)
        throw InputError(formatText("nesting is deeper than the limit of {}", Expression::maxDepth));
}

TermPointer combine(Kind kind, std::vector<TermPointer> operands, std::size_t slot = 0, const Value& name = {})
{
    Term term{.kind = kind, .constant = name, .slot = slot, .operands = std::move(operands)};
    for (const auto& operand : term.operands) {
        term.slotsUsed |= operand->slotsUsed;
        term.depth = std::max(term.depth, operand->depth + 1);
        term.size += operand->size;
    }
    checkDepth(term.depth);
    if (term.size > Expression::maxTerms)
        throw InputError(formatText("there are more than the limit of {} terms", Expression::maxTerms));
    return std::make_shared<const Term>(std::move(term));
}

TermPointer literal(const Value& value)
{
    return std::make_shared<const Term>(Term{.constant = value});
}

class Parser {
public:
    Parser(std::string_view text, const Names& names) : m_rest(text), m_names(names) {}

    TermPointer whole()
    {
        auto term = choice(0);
        if (!trimmed(m_rest).empty())
            throw InputError("unexpected " + inQuotes(trimmed(m_rest)));
        return term;
    }

private:
    bool sees(std::string_view token)
    {
        m_rest = trimmed(m_rest);
        return m_rest.starts_with(token) && !(isWordCharacter(token.back()) && m_rest.size() > token.size() &&
                                              isWordCharacter(m_rest[token.size()]));
    }

    bool accept(std::string_view token)
    {
        const bool seen = sees(token);
        if (seen)
            m_rest.remove_prefix(token.size());
        return seen;
    }

    void expect(std::string_view token)
    {
        if (!accept(token))
            throw InputError(inQuotes(token) + " is missing");
    }

    TermPointer choice(std::size_t depth)
    {
        auto condition = binary(1, depth);
        if (!accept("?"))
            return condition;
        auto then = choice(depth + 1);
        expect(":");
        return combine(Kind::Choose, {condition, then, choice(depth + 1)});
    }

    TermPointer binary(int leastPrecedence, std::size_t depth)
    {
        auto left = unary(depth);
        for (int previous = 0;;) {
            const auto* next =
                std::ranges::find_if(operators, [&](const Operator& each) { return sees(each.spelling); });
            if (next == operators.end() || next->precedence < leastPrecedence)
                return left;
            // C and Python read "1 < x < 8" differently, so neither reading is safe.
            if (next->precedence == comparisonPrecedence && previous == comparisonPrecedence)
                throw InputError("comparisons cannot be chained; join them with &&");
            previous = next->precedence;
            accept(next->spelling);
            left = combine(next->kind, {left, binary(next->precedence + 1, depth + 1)});
        }
    }

    TermPointer unary(std::size_t depth)
    {
        checkDepth(depth);
        if (accept("not"))
            return combine(Kind::Not, {binary(3, depth + 1)});
        if (accept("!"))
            return combine(Kind::Not, {unary(depth + 1)});
        if (accept("-"))
            return combine(Kind::Negate, {unary(depth + 1)});
        if (accept("~"))
            return combine(Kind::Invert, {unary(depth + 1)});
        if (accept("+"))
            return unary(depth + 1);
        if (accept("(")) {
            auto inner = choice(depth + 1);
            expect(")");
            return inner;
        }
        if (sees("'") || sees("\""))
            return word();
        if (m_rest.empty() || !isWordCharacter(m_rest.front()))
            throw InputError(m_rest.empty() ? "a value is missing at the end"
                                            : "a value is missing before " + inQuotes(m_rest));
        return std::isdigit(static_cast<unsigned char>(m_rest.front())) != 0 ? number() : named(depth);
    }

    std::string_view take(std::size_t length)
    {
        const auto token = m_rest.substr(0, length);
        m_rest.remove_prefix(length);
        return token;
    }

    TermPointer word()
    {
        const auto end = m_rest.find(m_rest.front(), 1);
        if (end == std::string_view::npos)
            throw InputError("a quote is left open");
        return literal(std::string(take(end + 1).substr(1, end - 1)));
    }

    TermPointer number()
    {
        const bool hexadecimal = m_rest.starts_with("0x") || m_rest.starts_with("0X");
        const auto continues = [&](std::size_t at) {
            const char c = m_rest[at];
            return isWordCharacter(c) || c == '.' ||
                   (!hexadecimal && (c == '-' || c == '+') && (m_rest[at - 1] | 0x20) == 'e');
        };
        std::size_t length = 1;
        while (length < m_rest.size() && continues(length))
            ++length;
        const auto token = take(length);
        const auto digits = hexadecimal ? token.substr(2) : token;
        std::int64_t integer = 0;
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), integer, hexadecimal ? 16 : 10);
        if (end == digits.data() + digits.size() && error == std::errc::result_out_of_range)
            throw InputError(inQuotes(token) + " overflows 64 bits");
        if (end == digits.data() + digits.size() && error == std::errc())
            return literal(integer);
        if (const auto real = parseReal(token))
            return literal(*real);
        throw InputError(inQuotes(token) + " is not a number");
    }

    std::string_view takeName()
    {
        m_rest = trimmed(m_rest);
        return take(static_cast<std::size_t>(std::ranges::find_if_not(m_rest, isWordCharacter) - m_rest.begin()));
    }

    TermPointer named(std::size_t depth)
    {
        const auto name = takeName();
        if (accept("("))
            return name == "sum" ? sum(depth) : call(name, depth);
        if (const auto counter = std::ranges::find(m_counters, name); counter != m_counters.end())
            return Expression::variable(slots::firstIndex + 1 + static_cast<std::size_t>(counter - m_counters.begin()))
                .term();
        if (name == "true" || name == "false")
            return literal(name == "true");
        const auto found = m_names.find(name);
        if (found == m_names.end())
            throw InputError("the name " + inQuotes(name) + " is unknown");
        const TermPointer& term = found->second.term();
        if (term->kind != Kind::Element)
            return term;
        expect("[");
        auto place = choice(depth + 1);
        expect("]");
        return combine(Kind::Element, {place}, term->slot, term->constant);
    }

    TermPointer sum(std::size_t depth)
    {
        const auto index = m_names.find("i");
        if (index == m_names.end() || index->second.slotsUsed() != slots::only(slots::firstIndex))
            throw InputError("only a formula can use sum");
        if (m_counters.size() + 1 == slots::maxIndices)
            throw InputError(formatText("sums nest deeper than the limit of {}", m_counters.size()));
        const auto counter = takeName();
        if (!isIdentifier(counter) || m_names.contains(counter) || std::ranges::count(m_counters, counter) > 0)
            throw InputError("sum needs a new name to count with, not " + inQuotes(counter));
        expect(",");
        auto count = choice(depth + 1);
        expect(",");
        m_counters.push_back(counter);
        auto body = choice(depth + 1);
        m_counters.pop_back();
        expect(")");
        return combine(Kind::Sum, {count, body}, slots::firstIndex + 1 + m_counters.size());
    }

    TermPointer call(std::string_view name, std::size_t depth)
    {
        const auto* function = std::ranges::find(functions, name, &Function::name);
        if (function == functions.end())
            throw InputError("the function " + inQuotes(name) + " is unknown");
        std::vector<TermPointer> operands;
        do
            operands.push_back(choice(depth + 1));
        while (accept(","));
        expect(")");
        if (operands.size() < function->operands || (operands.size() > function->operands && !function->orMore))
            throw InputError(
                formatText("{} takes {}{} values", name, function->orMore ? "at least " : "", function->operands));
        return combine(function->kind, std::move(operands));
    }

    std::string_view m_rest;
    const Names& m_names;
    std::vector<std::string_view> m_counters; ///< of the sums that are open
};

} // namespace

std::shared_ptr<const Term> parseTerm(std::string_view text, const Names& names)
{
    return Parser(text, names).whole();
}

} // namespace ndtune
