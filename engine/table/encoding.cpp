#include "engine/table/encoding.h"

#include "engine/base/error.h"

#include <algorithm>
#include <cstdint>

#include <iconv.h>

namespace ndtune {

std::optional<std::string> toUtf16(std::string text, bool bigEndian)
{
    const iconv_t converter = ::iconv_open(bigEndian ? "UTF-16BE" : "UTF-16LE", "UTF-8");
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw Error("this system cannot convert text to UTF-16");
    std::string bytes(text.size() * 2, '\0');
    char* in = text.data();
    char* out = bytes.data();
    std::size_t inLeft = text.size();
    std::size_t outLeft = bytes.size();
    ::iconv(converter, &in, &inLeft, &out, &outLeft);
    ::iconv_close(converter);
    bytes.resize(bytes.size() - outLeft);
    return inLeft == 0 ? std::optional(std::move(bytes)) : std::nullopt;
}

bool isUtf8(std::string_view text)
{
    return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; }) || toUtf16(std::string(text), false);
}

} // namespace ndtune
