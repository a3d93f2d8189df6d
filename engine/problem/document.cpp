#include "engine/problem/document.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ndtune {

namespace {

const std::vector<Node> noNodes;

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char c : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 0; at < b.size(); ++at) {
            const std::size_t above = row[at + 1];
            row[at + 1] = std::min({above + 1, row[at] + 1, diagonal + (c == b[at] ? 0 : 1)});
            diagonal = above;
        }
    }
    return row.back();
}

void checkSlots(const Node& node, Slots used, Slots allowed)
{
    if ((used & ~allowed) == 0)
        return;
    const auto slot = static_cast<std::size_t>(std::countr_zero(used & ~allowed));
    node.fail(formatText("{} cannot depend on {}", inQuotes(node.key),
                         slot < slots::firstParameter ? slots::fixedNames[slot] : "a parameter"));
}

} // namespace

const Value& Node::scalar() const
{
    if (kind != Kind::Scalar)
        fail(inQuotes(key) + " must be a single value");
    return value;
}

const std::string& Node::text() const
{
    if (!isText())
        fail(inQuotes(key) + " must be text in quotes");
    return std::get<std::string>(value);
}

bool Node::flag() const
{
    if (kind != Kind::Scalar || !std::holds_alternative<bool>(value))
        fail(inQuotes(key) + " must be true or false");
    return std::get<bool>(value);
}

const std::vector<Node>& Node::items() const
{
    if (kind == Kind::Table)
        fail(formatText("{} must be a list; for a list of tables write [[{}]]", inQuotes(key), key));
    if (kind != Kind::List)
        fail(inQuotes(key) + " must be a list in square brackets");
    return children;
}

std::vector<Node> Node::itemsOrSelf() const
{
    return kind == Kind::List ? children : std::vector{*this};
}

const std::vector<Node>& Node::entries() const
{
    if (kind != Kind::Table)
        fail(inQuotes(key) + " must be a table");
    return children;
}

const Node* Node::find(std::string_view name) const
{
    const auto found = std::ranges::find(entries(), name, &Node::key);
    return found == children.end() ? nullptr : &*found;
}

const Node& Node::at(std::string_view name) const
{
    const Node* found = find(name);
    if (found == nullptr)
        fail(formatText("{} is missing from {}", inQuotes(name), place.line == 0 ? key : inQuotes(key)));
    return *found;
}

const std::vector<Node>& Node::entriesOf(std::string_view name) const
{
    const Node* found = find(name);
    return found != nullptr ? found->entries() : noNodes;
}

const std::vector<Node>& Node::itemsOf(std::string_view name) const
{
    const Node* found = find(name);
    return found != nullptr ? found->items() : noNodes;
}

bool Node::flagOr(std::string_view name, bool fallback) const
{
    const Node* found = find(name);
    return found != nullptr ? found->flag() : fallback;
}

std::string Node::wordOf(std::string_view name, std::initializer_list<std::string_view> words) const
{
    const Node* found = find(name);
    if (found == nullptr)
        return std::string(*words.begin());
    if (std::ranges::find(words, found->text()) == words.end())
        found->fail(formatText("{} is one of {}, not {}", inQuotes(name), join({words.begin(), words.end()}, ", "),
                               inQuotes(found->text())));
    return found->text();
}

void Node::allowKeys(std::string_view known) const
{
    const auto words = split(known, " ");
    for (const Node& entry : entries()) {
        if (std::ranges::find(words, entry.key) != words.end())
            continue;
        if (place.line != 0 && (entry.key == "constraints" || entry.key == "config_id" || entry.key == "description"))
            entry.fail(inQuotes(entry.key) + " is unknown here; move it above the first table");
        const auto distance = [&](std::string_view word) { return editDistance(lowerCase(entry.key), word); };
        const auto nearest = *std::ranges::min_element(words, {}, distance);
        entry.fail(formatText("the key {} is unknown here; {}", inQuotes(entry.key),
                              distance(nearest) <= 2 ? "did you mean " + inQuotes(nearest) + "?"
                                                     : "the keys are " + join({words.begin(), words.end()}, ", ")));
    }
}

Expression Node::expression(const Names& names, Slots allowed) const
{
    Expression result = isText() ? Expression::parse(text(), names, place) : Expression::constant(scalar(), place);
    checkSlots(*this, result.slotsUsed(), allowed);
    return result;
}

TextTemplate Node::textTemplate(const Names& names, Slots allowed) const
{
    TextTemplate result = TextTemplate::parse(text(), names, place);
    checkSlots(*this, result.slotsUsed(), allowed);
    return result;
}

Expression Node::expressionOf(std::string_view name, const Names& names, Slots allowed) const
{
    const Node* found = find(name);
    return found != nullptr ? found->expression(names, allowed) : Expression();
}

TextTemplate Node::templateOf(std::string_view name, const Names& names, Slots allowed) const
{
    const Node* found = find(name);
    return found != nullptr ? found->textTemplate(names, allowed) : TextTemplate();
}

} // namespace ndtune
