#include "engine/base/text.h"
#include "engine/problem/includes.h"
#include "engine/problem/sourcelines.h"

#include <algorithm>

namespace ndtune {

std::string withoutWrapperMacro(std::string source, std::string_view options)
{
    std::vector<std::string_view> lines = splitLines(source);
    std::vector<std::size_t> code = codeLines(lines);
    std::erase_if(code, [&](std::size_t index) {
        return trimmed(lines[index]).starts_with('#') || (index > 0 && lines[index - 1].ends_with('\\'));
    });
    if (code.empty())
        return source;
    // The host program's variable may stand in front: static const char* source = STRINGIFY(
    std::string_view& first = lines[code.front()];
    const bool declares = trimmed(first).starts_with("const char") || trimmed(first).starts_with("static const char");
    const std::string_view declaration = first.substr(0, declares ? first.find('=') + 1 : 0);
    first.remove_prefix(declaration.size());
    const auto [name, rest] = firstWord(trimmed(first));
    const std::string wrapper(name);
    if (name.empty() || !rest.starts_with('(') || options.find(name) != std::string_view::npos)
        return source;
    // Each use opens a line and closes the line of code before the next.
    std::vector<std::string_view> marks{declaration};
    for (std::size_t at = 0; at <= code.size(); ++at) {
        const std::string_view line = at < code.size() ? trimmed(lines[code[at]]) : "";
        if (at < code.size() && firstWord(line).first != wrapper)
            continue;
        if (at > 0) {
            const std::string_view last = trimmed(lines[code[at - 1]]);
            const std::size_t length = last == ");" || last.ends_with("});") ? 2 : last.ends_with(')') ? 1 : 0;
            if (length == 0)
                return source;
            marks.push_back(last.substr(last.size() - length));
        }
        marks.push_back(line.substr(0, line.find('(') + 1));
    }
    const auto isDefinition = [&](std::string_view line) {
        const auto [word, defined] = firstWord(directiveOf(line, false));
        return word == "include" || (word == "define" && firstWord(defined).first == wrapper);
    };
    if (std::ranges::any_of(lines, isDefinition))
        return source;
    for (const std::string_view mark : marks) {
        if (!mark.empty())
            std::fill_n(source.begin() + (mark.data() - source.data()), mark.size(), ' ');
    }
    return source;
}

} // namespace ndtune
