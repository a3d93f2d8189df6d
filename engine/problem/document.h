#pragma once

#include "engine/expression/expression.h"

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// A value of a TOML file with its place. Tables keep the order in which they were written. Each accessor throws
/// InputError where the value is of another kind.
struct Node {
    enum class Kind { Scalar, List, Table };

    Kind kind = Kind::Scalar;
    std::string key; ///< a list's items have the list's
    Value value;
    std::vector<Node> children;
    Place place;

    [[noreturn]] void fail(const std::string& cause) const { place.fail(cause); }

    bool isText() const { return kind == Kind::Scalar && std::holds_alternative<std::string>(value); }
    const Value& scalar() const;
    const std::string& text() const;
    bool flag() const;
    const std::vector<Node>& items() const;
    /// A list's items, or the value alone.
    std::vector<Node> itemsOrSelf() const;
    const std::vector<Node>& entries() const;

    /// Null where the table lacks it.
    const Node* find(std::string_view name) const;
    const Node& at(std::string_view name) const;
    /// The entries or items of an optional member.
    const std::vector<Node>& entriesOf(std::string_view name) const;
    const std::vector<Node>& itemsOf(std::string_view name) const;
    bool flagOr(std::string_view name, bool fallback) const;
    /// A member that must be one of these words, of which the first is the default.
    std::string wordOf(std::string_view name, std::initializer_list<std::string_view> words) const;
    /// Refuses any key that is not among the words of `known`, suggesting the nearest.
    void allowKeys(std::string_view known) const;

    /// A number, or text as an expression, which may use only the allowed slots.
    Expression expression(const Names& names, Slots allowed) const;
    TextTemplate textTemplate(const Names& names, Slots allowed) const;
    /// Absent where the table lacks the member.
    Expression expressionOf(std::string_view name, const Names& names, Slots allowed) const;
    TextTemplate templateOf(std::string_view name, const Names& names, Slots allowed) const;
};

Node parseToml(std::string_view text, const std::string& file);

/// Text as a TOML string, with its quotes.
std::string tomlString(std::string_view text);
/// The same for a key that takes a template, in which no brace of the text starts an expression.
std::string tomlTemplate(std::string_view text);

} // namespace ndtune
