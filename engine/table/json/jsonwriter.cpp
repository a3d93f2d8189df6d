#include "engine/base/format.h"
#include "engine/base/rewrittenjson.h"
#include "engine/table/encoding.h"
#include "engine/table/json/jsontext.h"
#include "engine/table/layout.h"
#include "engine/table/sizerule.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

namespace ndtune {

namespace {

void append(std::string& text, const std::string& word)
{
    const auto needsEscape = [](unsigned char c) { return c < 0x20 || c == 0x7f || c == '"' || c == '\\'; };
    text += '"';
    if (std::ranges::none_of(word, [&](unsigned char c) { return needsEscape(c) || c > 0x7f; })) {
        text += word;
    } else {
        // Only the key of an ACL table can be in another encoding. It is shown as Latin-1.
        const bool valid = isUtf8(word);
        for (const char c : word) {
            const auto code = static_cast<unsigned char>(c);
            if (c == '"' || c == '\\')
                text += {'\\', c};
            else if (needsEscape(code) || (code > 0x7f && !valid))
                text += formatText("\\u{:04x}", static_cast<unsigned>(code));
            else
                text += c;
        }
    }
    text += '"';
}

void append(std::string& text, bool flag)
{
    text += flag ? "true" : "false";
}

void append(std::string& text, std::int64_t number)
{
    text += std::to_string(number);
}

void append(std::string& text, double number)
{
    char digits[32];
    const std::string_view shortest(digits, std::to_chars(digits, std::end(digits), number).ptr);
    text += shortest;
    // It must not come back as an integer.
    if (std::ranges::none_of(shortest, [](char c) { return c == '.' || c == 'e'; }))
        text += ".0";
}

void append(std::string& text, const Size3& size)
{
    for (std::size_t axis = 0; axis < 3; ++axis)
        text.append(axis == 0 ? "[" : ", ").append(std::to_string(size[axis]));
    text += ']';
}

void append(std::string& text, const Values& values)
{
    text += '{';
    for (const auto& [name, value] : values) {
        if (text.back() != '{')
            text += ", ";
        append(text, name);
        text += ": ";
        std::visit([&](const auto& held) { append(text, held); }, value);
    }
    text += '}';
}

} // namespace

std::string jsonString(const std::string& text)
{
    std::string json;
    append(json, text);
    return json;
}

void appendJsonRow(std::string& text, const Row& row, bool complete)
{
    const auto member = [&]<typename Type>(std::string_view name, const Type& value, bool always = false) {
        if (!always && value == Type{})
            return;
        text.append(", \"").append(name).append("\": ");
        append(text, value);
    };
    text += "{\"key\": ";
    append(text, row.key);
    member("lws", row.lws, true);
    member("wbsm", std::int64_t{row.wbsm}, complete);
    member("parameters", row.parameters, complete);
    member("gws", row.gws);
    member("device", row.device);
    member("driver", row.driver);
    member("source_hash", row.sourceHash);
    member("arguments_hash", row.argumentsHash);
    member("program", row.program);
    member("time_ms", row.timeMs);
    member("baseline_ms", row.baselineMs);
    member("verified", row.verified, true);
    member("above_kernel_limit", row.aboveKernelLimit);
    member("overrides_program", row.overridesProgram);
    if (row.rule)
        text += ", \"rule\": " + dumpJson(toJson(*row.rule));
    if (row.rewrite)
        text += ", \"rewrite\": " + dumpJson(toJson(*row.rewrite));
    text += '}';
}

void writeJsonTable(const Table& table, const PieceSink& write)
{
    const bool rewrites = std::ranges::any_of(table.entries(), [](const auto& entry) { return !!entry->row.rewrite; });
    // One row a line, so that version control shows which rows changed.
    std::string text = formatText("{{\n\"format\": \"ndtune-table\",\n\"version\": {},\n\"rows\": [", rewrites ? 2 : 1);
    constexpr std::size_t pieceBytes = 1 << 18;
    for (std::size_t index = 0; index < table.size(); ++index) {
        if (text.size() >= pieceBytes) {
            write(text);
            text.clear();
        }
        text += index == 0 ? "\n" : ",\n";
        appendJsonRow(text, table.row(index));
    }
    write(text + "\n]\n}\n");
}

} // namespace ndtune
