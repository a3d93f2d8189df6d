#pragma once

#include "engine/base/place.h"
#include "engine/data/elementtype.h"
#include "engine/expression/variables.h"

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

struct Term;
class Expression;

/// What each name stands for.
using Names = std::map<std::string, Expression, std::less<>>;

/// A formula of a problem file. Faults in reading or evaluating it throw InputError with its place.
class Expression {
public:
    static constexpr std::size_t maxDepth = 200;
    static constexpr std::size_t maxTerms = 20'000;

    /// An absent expression, which tests false.
    Expression() = default;
    static Expression parse(std::string_view text, const Names& names, const Place& place);
    static Expression constant(const Value& value, const Place& place = {});
    static Expression variable(std::size_t slot);
    /// What a buffer's name stands for in a formula.
    static Expression buffer(const std::string& name, std::size_t number);

    explicit operator bool() const { return m_term != nullptr; }
    const std::string& text() const { return m_text; }
    const Place& place() const { return m_place; }
    const std::shared_ptr<const Term>& term() const { return m_term; }
    Slots slotsUsed() const;

    Value value(const Variables& variables = {}) const;
    double number(const Variables& variables = {}) const;
    std::int64_t integer(const Variables& variables = {}) const;
    /// An integer that must be at least `least`.
    std::uint64_t count(const Variables& variables, std::uint64_t least) const;
    /// Writes the value as a scalar, which it must fit.
    void store(Scalar scalar, const Variables& variables, char* bytes) const;
    /// An absent condition holds.
    bool holds(const Variables& variables = {}) const;

    /// The operands of a chain of &&, or the expression itself.
    std::vector<Expression> conjuncts() const;

private:
    [[noreturn]] void fail(const std::string& cause) const;

    std::shared_ptr<const Term> m_term;
    std::string m_text;
    Place m_place;
};

/// Text with expressions in braces.
class TextTemplate {
public:
    TextTemplate() = default;
    static TextTemplate parse(std::string_view text, const Names& names, const Place& place);

    std::string expand(const Variables& variables = {}) const;
    Slots slotsUsed() const;
    const std::string& text() const { return m_text; }

private:
    struct Part {
        std::string literal;
        Expression then;
    };
    std::vector<Part> m_parts;
    std::string m_text;
};

} // namespace ndtune
