#include "engine/table/tabletext.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/table/layout.h"

#include <algorithm>

#include <iconv.h>

namespace ndtune {

namespace {

/// Nothing where the text is not UTF-8.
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

std::string byteOrderMarkOf(std::string_view bytes)
{
    for (const char* mark : {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}) {
        if (bytes.starts_with(mark))
            return mark;
    }
    return {};
}

} // namespace

void ParsedTable::throwFirstError(const std::string& name) const
{
    for (const auto& finding : findings) {
        if (finding.level == Finding::Level::Error)
            throw InputError(name, finding.line, finding.message);
    }
}

ParsedTable parseTable(std::string bytes, const std::string& name)
{
    std::string mark = byteOrderMarkOf(bytes);
    std::string text = decodeText(std::move(bytes), name);
    if (const auto zero = text.find('\0'); zero != std::string::npos) {
        const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, zero), '\n');
        throw InputError(name, static_cast<std::size_t>(line),
                         "holds a zero byte, so it is not text, or is UTF-16 without a byte order mark; "
                         "save it as UTF-8");
    }
    const auto content = trimmed(text);
    if (content.starts_with('{'))
        return parseJsonTable(std::move(text), name);
    if (content.empty() && lowerCase(name).ends_with(".json"))
        return {Table()};
    return parseAclTable(std::move(text), std::move(mark));
}

std::string formatTable(const Table& table)
{
    if (table.dialect() == Dialect::Json) {
        std::string json;
        writeJsonTable(table, [&](std::string_view piece) { json += piece; });
        return json;
    }
    const std::string& mark = table.layout()->byteOrderMark;
    std::string text = formatAclTable(table);
    if (mark.size() != 2)
        return mark.empty() ? std::move(text) : mark + text;
    const auto bytes = toUtf16(std::move(text), mark == "\xfe\xff");
    if (!bytes)
        throw Error("the table is a UTF-16 file, and a key is not valid text");
    return mark + *bytes;
}

bool isUtf8(std::string_view text)
{
    return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; }) || toUtf16(std::string(text), false);
}

} // namespace ndtune
