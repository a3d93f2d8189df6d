#include "engine/problem/sourcetokens.h"

#include "engine/base/text.h"
#include "engine/expression/expression.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

namespace ndtune {

namespace {

using Words = std::vector<std::string>;

bool inWord(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

int nesting(const std::string& token)
{
    const char mark = token.size() == 1 ? token[0] : ' ';
    return (mark == '(' || mark == '{' || mark == '[') - (mark == ')' || mark == '}' || mark == ']');
}

std::string withLinesJoined(std::string_view source)
{
    std::string text;
    for (const auto line : splitLines(source)) {
        const auto content = trimmed(line);
        if (content.ends_with('\\'))
            text += line.substr(0, line.rfind('\\'));
        else
            text.append(line).push_back('\n');
    }
    return text;
}

/// Takes one line's tokens off the text. A comment may carry the line on.
Words takeLine(std::string_view& text)
{
    Words tokens;
    std::size_t at = 0;
    for (std::size_t end = 0; at < text.size() && text[at] != '\n'; at = end) {
        const char first = text[at];
        end = at + 1;
        if (text.substr(at, 2) == "/*") {
            end = std::min(text.find("*/", at + 2), text.size()) + 2;
        } else if (text.substr(at, 2) == "//") {
            end = text.find('\n', at);
        } else if (first == '"' || first == '\'') {
            while (end < text.size() && text[end] != first && text[end] != '\n')
                end += text[end] == '\\' ? 2 : 1;
            end += end < text.size() && text[end] == first ? 1 : 0;
        } else if (first > ' ' && first < 0x7f) {
            while (inWord(first) && end < text.size() && inWord(text[end]))
                ++end;
            end += text.substr(at, 2) == "##" ? 1 : 0;
            // A bracket opens a macro's parameters only where it touches the name.
            if (first == '(' && tokens.size() == 3 && tokens[0] == "#" && tokens[1] == "define" &&
                !inWord(text[at - 1]))
                tokens.emplace_back();
            tokens.emplace_back(text.substr(at, end - at));
        }
    }
    text.remove_prefix(at < text.size() ? at + 1 : text.size());
    return tokens;
}

class Preprocessor {
public:
    explicit Preprocessor(Branches branches) : m_branches(branches)
    {
        m_macros["__OPENCL_VERSION__"].body = m_macros["__OPENCL_C_VERSION__"].body = {"120"};
    }

    Words run(std::string_view text)
    {
        while (!text.empty()) {
            Words line = takeLine(text);
            if (!line.empty() && line[0] == "#") {
                if (line.size() > 1)
                    obey(line[1], SourceTokens(line).subspan(2));
            } else if (isActive()) {
                for (std::string& token : line) {
                    m_openParentheses += (token == "(") - (token == ")");
                    m_pending.push_back(std::move(token));
                }
            }
        }
        flush();
        return std::move(m_output);
    }

private:
    struct Macro {
        std::optional<Words> parameters;
        Words body;
        bool expanding = false;
    };
    struct Condition {
        bool active = false;
        bool settled = false; ///< no later branch can be taken
    };

    bool isActive() const { return m_conditions.empty() || m_conditions.back().active; }

    void obey(const std::string& directive, SourceTokens rest)
    {
        if (directive.starts_with("if"))
            m_conditions.push_back({.settled = !isActive()});
        if ((directive.starts_with("if") || directive.starts_with("el")) && !m_conditions.empty()) {
            Condition& condition = m_conditions.back();
            const bool open =
                m_branches == Branches::All && m_openParentheses <= 0 && !(rest.size() == 1 && parseInteger(rest[0]));
            condition.active = !condition.settled && (open || holds(directive, rest));
            condition.settled = condition.settled || (condition.active && !open);
        } else if (directive == "endif" && !m_conditions.empty()) {
            m_conditions.pop_back();
        } else if ((directive == "define" || directive == "undef") && isActive() && !rest.empty()) {
            flush();
            m_macros.erase(rest[0]);
            if (directive == "define")
                define(rest[0], rest.subspan(1));
        }
    }

    bool holds(const std::string& directive, SourceTokens rest)
    {
        if (directive == "else")
            return true;
        if (directive.ends_with("def"))
            return !rest.empty() && m_macros.contains(rest[0]) != directive.ends_with("ndef");
        Words tokens(rest.begin(), rest.end());
        for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
            if (tokens[at] != "defined")
                continue;
            std::string& name = tokens[at + (tokens[at + 1] == "(" && at + 2 < tokens.size() ? 2 : 1)];
            name = m_macros.contains(name) ? "1" : "0";
            tokens[at].clear();
        }
        Words expanded;
        expand(tokens, expanded, 1);
        return constantOf(expanded).value_or(0) != 0;
    }

    void define(const std::string& name, SourceTokens rest)
    {
        // Sources define these away for the sake of editors and host compilers.
        constexpr std::array kept{"kernel", "global", "local", "constant", "read_only", "write_only"};
        if (std::ranges::count(kept, name.substr(name.starts_with("__") ? 2 : 0)) > 0)
            return;
        Macro& macro = m_macros[name];
        if (!rest.empty() && rest[0] == "(") {
            const std::size_t end = pastGroup(rest, 0);
            macro.parameters.emplace();
            for (const SourceTokens parameter : splitTokens(rest.subspan(1, std::max<std::size_t>(end, 2) - 2), ","))
                macro.parameters->push_back(parameter.empty() || parameter[0] == "." ? "__VA_ARGS__" : parameter[0]);
            rest = rest.subspan(end);
        }
        macro.body.assign(rest.begin(), rest.end());
    }

    void flush()
    {
        expand(m_pending, m_output, 0);
        m_pending.clear();
    }

    /// Macros can grow without bound. Bodies have an allowance of their own, so that they cannot starve signatures.
    bool spend(std::size_t tokens)
    {
        std::size_t& left = m_allowances.at(m_openBraces > 0 ? 1 : 0);
        left -= std::min(left, tokens);
        return left > 0;
    }

    void expand(SourceTokens tokens, Words& output, int depth)
    {
        constexpr int maxDepth = 64;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const auto found = m_macros.find(tokens[at]);
            Macro* macro = found == m_macros.end() ? nullptr : &found->second;
            const bool called = at + 1 < tokens.size() && tokens[at + 1] == "(";
            if (macro == nullptr || macro->expanding || (macro->parameters && !called) || depth == maxDepth ||
                !spend(macro->body.size() + 1)) {
                m_openBraces += &output == &m_output ? (tokens[at] == "{") - (tokens[at] == "}") : 0;
                if (!tokens[at].empty())
                    output.push_back(tokens[at]);
                continue;
            }
            const std::size_t end = macro->parameters ? pastGroup(tokens, at + 1) : at + 1;
            spend(end - at);
            const Words body =
                substitute(*macro, end > at + 2 ? tokens.subspan(at + 2, end - at - 3) : SourceTokens(), depth);
            macro->expanding = true;
            expand(body, output, depth + 1);
            macro->expanding = false;
            at = end - 1;
        }
    }

    /// The tokens that a word of the macro's body stands for, if it is a parameter.
    static std::optional<SourceTokens> argumentFor(const std::string& word, const Words& parameters,
                                                   const std::vector<SourceTokens>& arguments)
    {
        const auto place = static_cast<std::size_t>(std::ranges::find(parameters, word) - parameters.begin());
        if (place == parameters.size())
            return std::nullopt;
        if (place >= arguments.size())
            return SourceTokens();
        return word == "__VA_ARGS__" ? SourceTokens(arguments[place].data(), std::to_address(arguments.back().end()))
                                     : arguments[place];
    }

    Words substitute(const Macro& macro, SourceTokens call, int depth)
    {
        const auto arguments = splitTokens(call, ",");
        const Words& body = macro.body;
        Words result;
        for (std::size_t at = 0; at < body.size() && spend(macro.parameters ? macro.parameters->size() : 0); ++at) {
            if (body[at] == "##")
                continue;
            const bool follows = at > 0 && body[at - 1] == "##" && !result.empty();
            const bool pasted = follows || (at + 1 < body.size() && body[at + 1] == "##");
            const auto argument = macro.parameters ? argumentFor(body[at], *macro.parameters, arguments) : std::nullopt;
            const SourceTokens written = argument.value_or(SourceTokens(&body[at], 1));
            Words piece;
            if (argument && !pasted)
                expand(written, piece, depth + 1);
            else
                piece.assign(written.begin(), written.end());
            if (piece.empty())
                piece.emplace_back();
            for (const std::string& token : piece)
                spend(1 + token.size() / 32);
            if (follows)
                result.back() += piece.front();
            std::move(piece.begin() + (follows ? 1 : 0), piece.end(), std::back_inserter(result));
        }
        return result;
    }

    Branches m_branches;
    std::map<std::string, Macro> m_macros;
    std::vector<Condition> m_conditions;
    std::array<std::size_t, 2> m_allowances{1 << 21, 1 << 21};
    int m_openParentheses = 0;
    int m_openBraces = 0;
    Words m_pending; ///< not expanded yet, because a macro's arguments may go on in the next line
    Words m_output;
};

} // namespace

std::vector<std::string> sourceTokens(std::string_view source, Branches branches)
{
    return Preprocessor(branches).run(withLinesJoined(source));
}

std::size_t pastGroup(SourceTokens tokens, std::size_t open)
{
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        depth += nesting(tokens[at]);
        if (depth <= 0)
            return at + 1;
    }
    return tokens.size();
}

std::vector<SourceTokens> splitTokens(SourceTokens tokens, std::string_view mark)
{
    std::vector<SourceTokens> parts;
    for (std::size_t from = 0, to = 0; from <= tokens.size(); from = ++to) {
        while (to < tokens.size() && tokens[to] != mark)
            to = pastGroup(tokens, to);
        parts.push_back(tokens.subspan(from, to - from));
    }
    return parts;
}

std::optional<std::int64_t> constantOf(SourceTokens tokens)
{
    std::string text;
    for (const std::string& token : tokens) {
        if (isIdentifier(token))
            text += " 0 ";
        else if (!token.empty() && inWord(token[0]))
            text += " " + token.substr(0, token.find_last_not_of("uUlL") + 1) + " ";
        else
            text += token;
    }
    try {
        return Expression::parse(text, {}, {}).integer();
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace ndtune
