#include "engine/rewrite/sourcelines.h"

#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

std::string_view directiveName(std::string_view line)
{
    if (!trimmed(line).starts_with('#'))
        return {};
    const std::string_view rest = trimmed(trimmed(line).substr(1));
    return rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

std::vector<SourceLine> sourceLines(std::string_view source, const std::string& name)
{
    std::vector<SourceLine> lines;
    Place next{name, 1};
    for (const std::string_view text : split(source, "\n")) {
        const auto parts = split(text, "\"");
        const auto number = text.starts_with("#line ") ? parseInteger(trimmed(parts[0].substr(6))) : std::nullopt;
        if (number && parts.size() == 3) {
            next = {std::string(parts[1]), static_cast<std::size_t>(*number)};
            lines.push_back({text, {next.file, 0}});
        } else {
            lines.push_back({text, next});
            ++next.line;
        }
    }
    return lines;
}

bool hasWholeConditionals(std::string_view text)
{
    int depth = 0;
    for (const std::string_view line : split(text, "\n")) {
        const std::string_view name = directiveName(line);
        if (depth == 0 && (name.starts_with("el") || name == "endif"))
            return false;
        depth += name.starts_with("if") ? 1 : name == "endif" ? -1 : 0;
    }
    return depth == 0;
}

SplitConditionals splitConditionals(std::string_view text)
{
    std::vector<std::string> directives;
    std::vector<std::string> code;
    bool continues = false;
    for (const std::string_view line : split(text, "\n")) {
        const std::string_view name = directiveName(line);
        const bool isDirective = continues || name.starts_with("if") || name.starts_with("el") || name == "endif";
        if (name != "line")
            (isDirective ? directives : code).emplace_back(line);
        continues = isDirective && line.ends_with('\\');
    }
    return {join(directives, "\n"), join(code, "\n")};
}

std::string_view indentationAt(std::string_view source, std::size_t offset)
{
    const std::string_view line = source.substr(source.substr(0, offset).rfind('\n') + 1);
    return line.substr(0, line.find_first_not_of(" \t"));
}

} // namespace ndtune
