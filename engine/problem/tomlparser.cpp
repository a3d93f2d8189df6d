#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/document.h"

#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
// The parser asserts things that malformed input can break, and optimised builds assume them.
#define TOML_ASSERT(condition) static_cast<void>(0)
#ifdef NDEBUG
#undef NDEBUG
#endif
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr std::size_t maxKeyParts = 256;

/// The parser limits how values nest, but not how dotted keys do.
void checkKeyDepth(std::string_view text, const std::string& file)
{
    std::size_t line = 1;
    std::size_t dots = 0;
    for (const char c : text) {
        if (c == '\n' || c == ',')
            dots = 0;
        line += c == '\n' ? 1 : 0;
        if (c == '.' && ++dots > maxKeyParts)
            throw InputError(file, line, formatText("keys nest deeper than the limit of {}", maxKeyParts));
    }
}

Node convert(const toml::node& source, const std::string& key, const std::string& file)
{
    Node node{.key = key, .place = {file, source.source().begin.line}};
    if (const auto* table = source.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [name, child] : *table)
            entries.emplace_back(&name, &child);
        std::ranges::sort(
            entries, [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
        node.kind = Node::Kind::Table;
        for (const auto& [name, child] : entries)
            node.children.push_back(convert(*child, std::string(name->str()), file));
    } else if (const auto* array = source.as_array()) {
        node.kind = Node::Kind::List;
        for (const auto& child : *array)
            node.children.push_back(convert(child, key, file));
    } else if (const auto* integer = source.as_integer()) {
        node.value = integer->get();
    } else if (const auto* flag = source.as_boolean()) {
        node.value = flag->get();
    } else if (const auto* real = source.as_floating_point()) {
        node.value = real->get();
    } else if (const auto* text = source.as_string()) {
        node.value = text->get();
    } else {
        node.fail(inQuotes(key) + " cannot be a date or a time");
    }
    return node;
}

} // namespace

Node parseToml(std::string_view text, const std::string& file)
{
    checkKeyDepth(text, file);
    // TOML knows LF and CRLF, and old Mac editors end lines in CR.
    std::string lines;
    for (const auto line : splitLines(text))
        lines.append(line).push_back('\n');
    try {
        Node root = convert(toml::parse(lines), "the problem", file);
        root.place.line = 0;
        return root;
    } catch (const toml::parse_error& error) {
        throw InputError(file, error.source().begin.line, "not valid TOML: " + printable(error.description()));
    }
}

std::string tomlString(std::string_view text)
{
    std::string quoted = "\"";
    for (const char c : text) {
        const auto code = static_cast<unsigned char>(c);
        if (c == '"' || c == '\\')
            quoted += '\\';
        quoted +=
            code < 0x20 || code == 0x7f ? formatText("\\u{:04x}", static_cast<unsigned>(code)) : std::string(1, c);
    }
    return quoted + '"';
}

} // namespace ndtune
