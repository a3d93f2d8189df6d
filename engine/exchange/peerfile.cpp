#include "engine/exchange/peerfile.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace ndtune {

namespace {

/// Walks JSON text without building anything, counting lines.
struct Cursor {
    std::string_view text;
    std::size_t line = 1;
    std::size_t at = 0;

    bool atEnd() const { return at >= text.size(); }
    char peek() const { return atEnd() ? '\0' : text[at]; }

    void advance()
    {
        const char passed = text[at++];
        if (passed == '\n' || (passed == '\r' && peek() != '\n'))
            ++line;
    }

    void skipBlanks()
    {
        while (peek() == ' ' || peek() == '\t' || peek() == '\n' || peek() == '\r')
            advance();
    }

    /// From the opening quote to after the closing one. False where the text ends first.
    bool skipString()
    {
        for (advance(); !atEnd(); advance()) {
            if (peek() == '"') {
                advance();
                return true;
            }
            if (peek() == '\\' && at + 1 < text.size())
                advance();
        }
        return false;
    }

    /// To the comma or bracket that follows a value. False where the text ends inside the value.
    bool skipValue()
    {
        std::size_t depth = 0;
        bool ended = false;
        while (!atEnd()) {
            const char c = peek();
            const bool closes = c == '}' || c == ']';
            if (depth == 0 && (closes || c == ','))
                return true;
            if (c == '"') {
                ended = skipString() && depth == 0;
                continue;
            }
            if (c == '{' || c == '[')
                ++depth;
            else if (closes)
                ended = --depth == 0;
            advance();
        }
        return ended && depth == 0;
    }
};

/// The text with null for Python's NaN and Infinity. The fields are counted on the way, because an ordered object
/// takes quadratic time to build.
std::string standardJson(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    std::size_t fields = 0;
    for (Cursor cursor{text}; !cursor.atEnd();) {
        const std::size_t start = cursor.at;
        const auto rest = text.substr(start);
        if (rest.front() == '"') {
            cursor.skipString();
            result += text.substr(start, cursor.at - start);
        } else if (rest.starts_with("NaN") || rest.starts_with("Infinity") || rest.starts_with("-Infinity")) {
            cursor.at += rest.front() == 'N' ? 3 : rest.find('y') + 1;
            result += "null";
        } else {
            if (rest.front() == ':' && ++fields > PeerFile::maxFields)
                throw InputError(formatText("an entry has more than the limit of {} fields", PeerFile::maxFields));
            result += text[cursor.at++];
        }
    }
    return result;
}

} // namespace

bool PeerFile::startsLikeOne(const std::string& path)
{
    std::string start(256, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    // Blanks, byte order marks, and the zeros of UTF-16.
    const auto first = start.find_first_not_of(std::string_view(" \t\r\n\xef\xbb\xbf\xfe\xff\0", 10));
    return first == std::string::npos ? start[0] != '\0' || start[1] != '\0' : start[first] == '{';
}

PeerFile::PeerFile(std::string path) : m_path(std::move(path)), m_text(readText(m_path, maxBytes))
{
    // A machine that loses power can leave a file's last block as zeros.
    m_text.erase(m_text.find_last_not_of('\0') + 1);
    if (trimmed(m_text).starts_with('{'))
        m_top = splitContainer(m_text, 1);
    else
        m_top.fault = "is not a JSON object";
}

PeerFile::Container PeerFile::splitContainer(std::string_view text, std::size_t line)
{
    Container container;
    Cursor cursor{text, line};
    const auto fail = [&](const char* fault) {
        container.fault = fault;
        container.faultLine = cursor.line;
        return std::move(container);
    };
    cursor.skipBlanks();
    const bool isObject = cursor.peek() == '{';
    if (!isObject && cursor.peek() != '[')
        return fail("a list of results is expected here");
    cursor.advance();

    for (cursor.skipBlanks(); !cursor.atEnd(); cursor.skipBlanks()) {
        if (cursor.peek() == (isObject ? '}' : ']')) {
            container.closed = true;
            cursor.advance();
            cursor.skipBlanks();
            return cursor.atEnd() ? std::move(container) : fail("not valid JSON: text follows the closing bracket");
        }
        Part part;
        if (isObject) {
            if (cursor.peek() != '"')
                return fail("not valid JSON: a name in double quotes is expected");
            const std::size_t start = cursor.at;
            if (cursor.skipString())
                part.key = text.substr(start + 1, cursor.at - start - 2);
            cursor.skipBlanks();
            if (cursor.peek() == ':')
                cursor.advance();
            else if (!cursor.atEnd())
                return fail("not valid JSON: a colon is expected after a name");
            cursor.skipBlanks();
        }
        const std::size_t start = cursor.at;
        part.line = cursor.line;
        part.whole = cursor.skipValue();
        part.text = text.substr(start, cursor.at - start);
        if (part.whole && part.text.empty())
            return fail("not valid JSON: a value is expected");
        container.parts.push_back(part);
        if (cursor.peek() == ',')
            cursor.advance();
    }
    return container;
}

const PeerFile::Part* PeerFile::find(std::string_view key) const
{
    const auto found = std::ranges::find(m_top.parts, key, &Part::key);
    return found == m_top.parts.end() ? nullptr : &*found;
}

bool PeerFile::mentions(std::string_view key, std::string_view word) const
{
    const Part* part = find(key);
    return part != nullptr && part->text.find(formatText("\"{}\"", word)) != std::string_view::npos;
}

std::size_t PeerFile::line(std::string_view key) const
{
    const Part* part = find(key);
    return part != nullptr ? part->line : 0;
}

std::vector<std::string> PeerFile::keys() const
{
    std::vector<std::string> keys;
    for (const Part& part : m_top.parts)
        keys.emplace_back(part.key);
    return keys;
}

void PeerFile::checkStructure() const
{
    if (!m_top.fault.empty())
        throw InputError(m_path, m_top.faultLine, m_top.fault);
    if (m_top.parts.size() > maxFields)
        throw InputError(m_path, 0, formatText("has more than the limit of {} fields", maxFields));
}

void PeerFile::visitPart(const Part& part, const Visitor& visit) const
{
    try {
        visit(parseJson(standardJson(part.text), m_path, part.line));
    } catch (const InputError& error) {
        if (!error.file().empty())
            throw;
        throw InputError(m_path, part.line, error.cause());
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        throw InputError(m_path, part.line, "unexpected content: " + printable(what.substr(what.find("] ") + 2, 200)));
    }
}

void PeerFile::read(std::string_view key, const Visitor& visit) const
{
    if (const Part* part = find(key); part != nullptr && part->whole)
        visitPart(*part, visit);
}

void PeerFile::readEach(std::string_view key, const Visitor& visit, std::vector<std::string>& warnings) const
{
    const Part* list = find(key);
    if (list == nullptr || list->text.empty())
        return;
    const Container container = splitContainer(list->text, list->line);
    for (const Part& part : container.parts) {
        if (part.whole) {
            visitPart(part, visit);
        } else {
            warnings.push_back(formatText("{}:{}: dropped the last {} bytes, an entry that is never closed", m_path,
                                          part.line, part.key.size() + part.text.size()));
        }
    }
    if (!container.fault.empty())
        throw InputError(m_path, container.faultLine, container.fault);
}

std::string PeerFile::text(std::string_view key) const
{
    std::string result;
    read(key, [&](const Json& json) {
        if (!json.is_null())
            result = toString(valueFromJson(json));
    });
    return result;
}

} // namespace ndtune
