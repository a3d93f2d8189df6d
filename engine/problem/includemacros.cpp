#include "engine/problem/includemacros.h"

#include "engine/analysis/kernelsource.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/sourcelines.h"

#include <algorithm>
#include <iterator>

namespace ndtune {

namespace {

/// Words, strings, "##" and single characters. A file's name has no blanks outside a string.
std::vector<std::string> macroTokens(std::string_view text)
{
    std::vector<std::string> tokens;
    while (!(text = trimmed(text)).empty() && !text.starts_with("//")) {
        const bool isComment = text.starts_with("/*");
        const std::size_t length = isComment                ? std::min(text.find("*/", 2), text.size()) + 2
                                   : text.starts_with('"')  ? std::min(text.find('"', 1), text.size()) + 1
                                   : text.starts_with("##") ? 2
                                                            : std::max<std::size_t>(firstWord(text).first.size(), 1);
        if (!isComment)
            tokens.emplace_back(text.substr(0, length));
        text.remove_prefix(std::min(length, text.size()));
    }
    return tokens;
}

std::string markerOf(const std::string& macro)
{
    return "NDTUNE_DEFINITION_OF_" + macro;
}

} // namespace

/// Expands text with one definition for each macro.
class IncludeMacros::Expansion {
public:
    std::map<std::string, const Macro*> macros;

    Tokens expanded(const Tokens& tokens)
    {
        Tokens result;
        for (std::size_t at = 0; at < tokens.size() && m_work < maxWork; ++at, ++m_work) {
            const std::string& name = tokens[at];
            const auto found = macros.find(name);
            const Macro* macro = found != macros.end() ? found->second : nullptr;
            if (macro == nullptr || (macro->takesArguments && (at + 1 == tokens.size() || tokens[at + 1] != "("))) {
                result.push_back(name);
                continue;
            }
            const Tokens body =
                substituted(*macro, macro->takesArguments ? argumentsAt(tokens, at) : std::vector<Tokens>());
            // A macro is not expanded inside itself.
            found->second = nullptr;
            std::ranges::move(expanded(body), std::back_inserter(result));
            found->second = macro;
        }
        return result;
    }

private:
    /// In tokens and characters. It also bounds the depth of the recursion.
    static constexpr std::size_t maxWork = 4000;

    /// Moves `at` from the macro's name to its closing bracket.
    std::vector<Tokens> argumentsAt(const Tokens& tokens, std::size_t& at)
    {
        std::vector<Tokens> arguments(1);
        int depth = 0;
        for (at += 2; at < tokens.size() && (depth > 0 || tokens[at] != ")"); ++at, ++m_work) {
            depth += tokens[at] == "(" ? 1 : tokens[at] == ")" ? -1 : 0;
            if (depth == 0 && tokens[at] == ",")
                arguments.emplace_back();
            else
                arguments.back().push_back(tokens[at]);
        }
        return arguments;
    }

    Tokens substituted(const Macro& macro, const std::vector<Tokens>& arguments)
    {
        const Tokens& body = macro.body;
        Tokens result;
        for (std::size_t at = 0; at < body.size() && m_work < maxWork; ++at) {
            if (body[at] == "#" || body[at] == "##")
                continue;
            const auto index =
                static_cast<std::size_t>(std::ranges::find(macro.parameters, body[at]) - macro.parameters.begin());
            const bool isArgument = index < std::min(macro.parameters.size(), arguments.size());
            const bool pastes = at > 0 && body[at - 1] == "##";
            Tokens part = isArgument ? arguments[index] : Tokens{body[at]};
            if (at > 0 && body[at - 1] == "#")
                part = {'"' + join(part, "") + '"'};
            else if (isArgument && !pastes && (at + 1 == body.size() || body[at + 1] != "##"))
                part = expanded(part);
            m_work += 1 + join(part, "").size();
            const bool joins = pastes && !result.empty() && !part.empty();
            if (joins)
                result.back() += part.front();
            result.insert(result.end(), part.begin() + (joins ? 1 : 0), part.end());
        }
        return result;
    }

    std::size_t m_work = 0;
};

IncludeMacros::IncludeMacros(std::string_view options, std::set<std::string>& marked) : m_marked(marked)
{
    bool definitionFollows = false;
    for (const std::string& word : splitBuildOptions(options)) {
        if (definitionFollows || (word.starts_with("-D") && word.size() > 2)) {
            std::string definition = word.substr(definitionFollows ? 0 : 2);
            const std::size_t equals = definition.find('=');
            const auto [name, macro] =
                parse(equals == std::string::npos ? definition + " 1" : definition.replace(equals, 1, " "));
            m_fromOptions[name] = macro;
        }
        definitionFollows = word == "-D";
    }
}

std::pair<std::string, IncludeMacros::Macro> IncludeMacros::parse(std::string_view definition)
{
    const std::string_view name = firstWord(definition).first;
    Macro macro{.takesArguments = definition.substr(name.size()).starts_with('('),
                .body = macroTokens(definition.substr(name.size()))};
    if (const auto end = std::ranges::find(macro.body, ")"); macro.takesArguments && end != macro.body.end()) {
        std::copy_if(macro.body.begin(), end, std::back_inserter(macro.parameters), isIdentifier);
        macro.body.erase(macro.body.begin(), end + 1);
    }
    return {std::string(name), std::move(macro)};
}

std::string IncludeMacros::define(std::string_view definition)
{
    auto [name, macro] = parse(definition);
    std::vector<Macro>& known = m_fromSource[name];
    const auto number = static_cast<std::size_t>(std::ranges::find(known, macro) - known.begin());
    // With more, `spellings` gives up on the macro anyway.
    if (number == known.size() && number <= maxSpellings)
        known.push_back(std::move(macro));
    return m_marked.contains(name) ? formatText("#undef {0}\n#define {0} {1}\n", markerOf(name), number + 1) : "";
}

std::vector<IncludeMacros::Spelling> IncludeMacros::spellings(std::string_view operand)
{
    // The definitions of each macro that the operand may reach, with the test for each.
    using Alternatives = std::vector<std::pair<std::string, const Macro*>>;
    std::map<std::string, Alternatives> reached;
    std::size_t count = 1;
    const Tokens tokens = macroTokens(operand);
    for (Tokens open = tokens; !open.empty() && count <= maxSpellings;) {
        const std::string name = std::move(open.back());
        open.pop_back();
        if (reached.contains(name) || (!m_fromOptions.contains(name) && !m_fromSource.contains(name)))
            continue;
        m_marked.insert(name);
        Alternatives& ways = reached[name];
        const auto add = [&](std::size_t number, const Macro& macro) {
            ways.emplace_back(formatText("defined({}) && {} == {}", name, markerOf(name), number), &macro);
            open.insert(open.end(), macro.body.begin(), macro.body.end());
        };
        if (m_fromOptions.contains(name))
            add(0, m_fromOptions[name]);
        for (std::size_t index = 0; m_fromSource.contains(name) && index < m_fromSource[name].size(); ++index)
            add(index + 1, m_fromSource[name][index]);
        count *= reached.size() <= maxSpellings ? ways.size() : maxSpellings + 1;
    }
    std::vector<Spelling> found;
    for (std::size_t number = 0; !reached.empty() && count <= maxSpellings && number < count; ++number) {
        Expansion expansion;
        std::vector<std::string> tests;
        std::size_t rest = number;
        for (const auto& [name, ways] : reached) {
            const auto& [test, macro] = ways[rest % ways.size()];
            rest /= ways.size();
            tests.push_back(test);
            expansion.macros[name] = macro;
        }
        const std::string text = join(expansion.expanded(tokens), "");
        // The quotes of an option's value are gone.
        found.push_back(
            {join(tests, " && "), text.starts_with('"') || text.starts_with('<') ? text : '"' + text + '"'});
    }
    return found;
}

} // namespace ndtune
