#include "engine/problem/sourcelines.h"

#include "engine/base/text.h"

#include <string>

namespace ndtune {

namespace {

/// The line without the block comments at its start.
std::string_view codeOf(std::string_view line, bool inComment)
{
    for (line = trimmed(line); inComment || line.starts_with("/*"); inComment = false) {
        const auto end = line.find("*/", inComment ? 0 : 2);
        line = end == std::string_view::npos ? "" : trimmed(line.substr(end + 2));
    }
    return line;
}

} // namespace

bool endsInComment(std::string_view line, bool inComment)
{
    for (std::size_t at = 0; at < line.size(); ++at) {
        const auto rest = line.substr(at);
        if (rest.starts_with(inComment ? "*/" : "/*")) {
            inComment = !inComment;
            ++at;
        } else if (!inComment && rest.starts_with("//")) {
            break;
        } else if (!inComment && (rest.starts_with('"') || rest.starts_with("'\"'"))) {
            for (++at; at < line.size() && line[at] != rest.front(); ++at)
                at += line[at] == '\\' ? 1U : 0U;
        }
    }
    return inComment;
}

std::string_view directiveOf(std::string_view line, bool inComment)
{
    line = codeOf(line, inComment);
    return line.starts_with('#') ? trimmed(line.substr(1)) : "";
}

std::pair<std::string_view, std::string_view> firstWord(std::string_view text)
{
    std::size_t end = 0;
    while (end < text.size() && isIdentifier(std::string{'_', text[end]}))
        ++end;
    return {text.substr(0, end), trimmed(text.substr(end))};
}

std::vector<std::size_t> codeLines(const std::vector<std::string_view>& lines)
{
    std::vector<std::size_t> found;
    bool inComment = false;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::string_view code = codeOf(lines[index], inComment);
        if (!code.empty() && !code.starts_with("//"))
            found.push_back(index);
        inComment = endsInComment(lines[index], inComment);
    }
    return found;
}

} // namespace ndtune
