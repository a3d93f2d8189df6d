#include "engine/base/spreadsheet.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace ndtune {

std::string_view withoutPadding(std::string_view text)
{
    // DOS ends a file with 0x1a.
    constexpr std::string_view pads[] = {" ", "\t", "\xc2\xa0", "\xef\xbb\xbf", "\x1a"};
    const auto isPlain = [](char c) { return c > ' ' && c < 0x7f; };
    for (std::size_t before = 0; before != text.size();) {
        if (text.empty() || (isPlain(text.front()) && isPlain(text.back())))
            break;
        before = text.size();
        for (const auto pad : pads) {
            if (text.starts_with(pad))
                text.remove_prefix(pad.size());
            if (text.ends_with(pad))
                text.remove_suffix(pad.size());
        }
    }
    return text;
}

bool startsWithCellError(std::string_view text)
{
    constexpr std::array errors{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
    return std::ranges::any_of(errors, [text](const char* error) { return text.starts_with(error); });
}

std::string withPlainTruth(std::string_view cell)
{
    const std::string word = lowerCase(cell);
    return word == "true" || word == "false" ? word : std::string(cell);
}

} // namespace ndtune
