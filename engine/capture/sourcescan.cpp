#include "engine/capture/sourcescan.h"

#include "engine/base/text.h"

#include <algorithm>
#include <span>
#include <vector>

namespace ndtune {

namespace {

struct SourceToken {
    enum class Kind { Code, Directive, Comment };
    std::string_view text;
    Kind kind = Kind::Code;
};

bool isWordCharacter(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool isBlankCharacter(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// The place of the first `last` that no backslash escapes, or of the line's end.
std::size_t findUnescaped(std::string_view text, char last)
{
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at] == last || text[at] == '\n')
            return at;
        if (text[at] == '\\')
            at += text.substr(at + 1).starts_with("\r\n") ? 2U : 1U;
    }
    return text.size();
}

std::size_t tokenLength(std::string_view rest)
{
    if (rest.starts_with("//"))
        return findUnescaped(rest, '\r');
    if (rest.starts_with("/*"))
        return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    if (rest[0] == '"' || rest[0] == '\'') {
        const std::size_t end = findUnescaped(rest, rest[0]);
        return end < rest.size() && rest[end] == rest[0] ? end + 1 : end;
    }
    return std::max<std::size_t>(
        1, static_cast<std::size_t>(std::ranges::find_if_not(rest, isWordCharacter) - rest.begin()));
}

std::vector<SourceToken> scanTokens(std::string_view source)
{
    using Kind = SourceToken::Kind;
    std::vector<SourceToken> tokens;
    Kind kind = Kind::Code;
    while (!source.empty()) {
        // Aligned macros, as ACL has them, are mostly spaces.
        if (source.front() == ' ') {
            source.remove_prefix(1);
            continue;
        }
        const std::string_view text = source.substr(0, tokenLength(source));
        source.remove_prefix(text.size());
        if (text == "#")
            kind = Kind::Directive;
        else if (text == "\n" && (tokens.empty() || tokens.back().text != "\\"))
            kind = Kind::Code;
        if (text == "\n" && !tokens.empty() && tokens.back().text == "\\")
            tokens.pop_back();
        if (!isBlankCharacter(text.front()))
            tokens.push_back({text, text.starts_with("//") || text.starts_with("/*") ? Kind::Comment : kind});
    }
    return tokens;
}

std::string withoutComments(std::string_view source)
{
    std::string kept;
    const char* next = source.data();
    const char* const end = source.data() + source.size();
    for (const SourceToken& token : scanTokens(source)) {
        if (token.kind != SourceToken::Kind::Comment)
            continue;
        kept.append(next, token.text.data());
        next = token.text.data() + token.text.size();
        const std::string_view rest(next, end);
        // Within a line a comment separates tokens, as a blank does.
        if (!rest.empty() && rest[0] != '\n' && rest[0] != '\r') {
            kept += ' ';
            continue;
        }
        kept.resize(kept.find_last_not_of(" \t") + 1);
        // A line that held only the comment goes too, unless a directive is continued onto it.
        if (kept.empty() || (kept.ends_with('\n') && !trimmed(kept).ends_with('\\')))
            next += rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1;
    }
    return kept.append(next, end);
}

/// How many of the last tokens make up "constant TYPE NAME = NUMBER;", or 0.
std::size_t trailingConstantLength(std::span<const SourceToken> tokens)
{
    constexpr std::size_t shortest = 6;
    const auto fromEnd = [&](std::size_t place) { return tokens[tokens.size() - place].text; };
    if (tokens.size() <= shortest || fromEnd(1) != ";" || isIdentifier(fromEnd(2)) || fromEnd(3) != "=" ||
        tokens.back().kind != SourceToken::Kind::Code ||
        std::ranges::count(tokens, fromEnd(4), &SourceToken::text) != 1)
        return 0;
    bool isConstant = false;
    std::size_t length = 3;
    for (; length < tokens.size() && isIdentifier(fromEnd(length + 1)) &&
           tokens[tokens.size() - length - 1].kind == SourceToken::Kind::Code;
         ++length)
        isConstant = isConstant || fromEnd(length + 1) == "constant" || fromEnd(length + 1) == "__constant";
    return isConstant ? length : 0;
}

} // namespace

std::string withoutInertText(std::string_view source)
{
    // Comments move the lines after them.
    std::string text =
        source.find("__LINE__") == std::string_view::npos ? withoutComments(source) : std::string(source);
    const std::vector<SourceToken> tokens = scanTokens(text);
    std::span<const SourceToken> kept = tokens;
    // Each costs a pass over the tokens.
    constexpr int maxConstants = 8;
    for (int count = 0; count < maxConstants; ++count)
        kept = kept.first(kept.size() - trailingConstantLength(kept));
    if (kept.size() == tokens.size())
        return text;
    text.resize(static_cast<std::size_t>(tokens[kept.size()].text.data() - text.data()));
    // The blank line that set it apart.
    if (text.ends_with("\n\n"))
        text.resize(text.size() - 2);
    return text;
}

std::optional<std::string> programScopeVariable(std::string_view source)
{
    int braces = 0;
    bool isGlobal = false;
    bool isStatic = false;
    bool mayBeVariable = true;
    std::string_view previous;
    for (const auto& [text, kind] : scanTokens(source)) {
        if (kind != SourceToken::Kind::Code)
            continue;
        if ((text == ";" || text == "=" || text == "[") && isGlobal && mayBeVariable && (braces == 0 || isStatic))
            return std::string(previous);
        isGlobal = isGlobal || text == "global" || text == "__global";
        isStatic = isStatic || text == "static";
        mayBeVariable = mayBeVariable && text != "(" && text != "typedef" && text != "const";
        braces += text == "{" ? 1 : text == "}" ? -1 : 0;
        if (text == ";" || text == "{" || text == "}") {
            isGlobal = isStatic = false;
            mayBeVariable = true;
        }
        previous = text;
    }
    return std::nullopt;
}

} // namespace ndtune
