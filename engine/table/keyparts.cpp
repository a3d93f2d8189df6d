#include "engine/table/keyparts.h"

#include "engine/base/text.h"
#include "engine/table/globalkey.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Those that begin with another come first.
constexpr std::string_view dataTypes[] = {
    "f32", "f16", "qasymm8_signed",     "qasymm8", "u8",      "s8",       "u16",     "s16", "u32", "s32", "u64",
    "s64", "f64", "qsymm8_per_channel", "qsymm8",  "qsymm16", "qasymm16", "bfloat16"};

bool isNumber(std::string_view word)
{
    return !word.empty() && std::ranges::all_of(word, [](char c) { return c >= '0' && c <= '9'; });
}

/// The type that the text starts with as a whole word.
std::string_view typeAt(std::string_view text)
{
    for (const auto type : dataTypes) {
        if (text.starts_with(type) && (text.size() == type.size() || text[type.size()] == '_'))
            return type;
    }
    return {};
}

void addWord(std::string& words, char separator, std::string_view word)
{
    if (!words.empty() && !word.empty())
        words += separator;
    words += word;
}

} // namespace

std::string KeyEnding::device() const
{
    return computeUnits ? std::string(target) + "_MP" + std::to_string(*computeUnits) : std::string();
}

KeyEnding splitEnding(std::string_view key)
{
    const auto units = key.rfind("_MP");
    if (units == std::string_view::npos || units == 0 || !isNumber(key.substr(units + 3)))
        return {key};
    const auto count = parseInteger(key.substr(units + 3));
    const auto start = key.rfind('_', units - 1);
    if (!count || start == std::string_view::npos || isNumber(key.substr(start + 1, units - start - 1)))
        return {key};
    return {key.substr(0, start), key.substr(start + 1, units - start - 1), static_cast<std::uint64_t>(*count)};
}

KeyParts splitKey(std::string_view key)
{
    KeyParts parts{splitEnding(key)};
    const std::string_view id = parts.ending.configId;
    const std::string lowerId = lowerCase(id);
    const std::string_view lower = lowerId;
    for (std::size_t at = 0, end = 0; at < id.size(); at = end + 1) {
        end = std::min(id.find('_', at), id.size());
        const auto word = lower.substr(at, end - at);
        if (isNumber(word)) {
            addWord(parts.dimensions, 'x', word);
        } else if (const auto type = typeAt(lower.substr(at)); !type.empty()) {
            parts.dataType = type;
            end = at + type.size();
        } else if (const auto layout = std::min(word.find("nhwc"), word.find("nchw"));
                   layout != std::string_view::npos &&
                   (layout + 4 == word.size() || isNumber(word.substr(layout + 4)))) {
            // ACL runs the layout together with the word before it or the number after it in two kernels.
            parts.layout = word.substr(layout, 4);
            addWord(parts.kernel, '_', id.substr(at, layout));
            addWord(parts.dimensions, 'x', word.substr(layout + 4));
        } else if (word != "global" || !GlobalKey::parse(key)) {
            addWord(parts.kernel, '_', id.substr(at, end - at));
        }
    }
    return parts;
}

} // namespace ndtune
