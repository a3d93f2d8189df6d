#include "engine/rewrite/patch.h"

#include "engine/base/text.h"
#include "engine/rewrite/linediff.h"
#include "engine/rewrite/sourcelines.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Nothing where a changed line is not in its file as the source has it.
std::optional<std::map<std::string, LineChanges>> changesByFile(const std::vector<SourceLine>& source,
                                                                const LineChanges& changes, const FileReader& read)
{
    std::map<std::string, LineChanges> files;
    const auto isInFile = [&](const SourceLine& line) {
        const std::string content = read(line.place.file).value_or("");
        const auto lines = split(content, "\n");
        // The first may start with a byte order mark.
        return !content.empty() && line.place.line <= lines.size() &&
               trimmed(lines[line.place.line - 1]).ends_with(trimmed(line.text));
    };
    for (const std::size_t number : changes.removed) {
        const SourceLine& line = source[number - 1];
        if (line.place.line == 0)
            continue;
        if (!isInFile(line))
            return std::nullopt;
        files[line.place.file].removed.insert(line.place.line);
    }
    for (const auto& [number, added] : changes.added) {
        const bool follows = number > 0 && source[number - 1].place.line != 0;
        const SourceLine& line = source[follows ? number - 1 : std::min(number, source.size() - 1)];
        if (line.place.line == 0 || !isInFile(line))
            return std::nullopt;
        std::ranges::copy_if(added,
                             std::back_inserter(files[line.place.file].added[line.place.line - (follows ? 0 : 1)]),
                             [](std::string_view text) { return directiveName(text) != "line"; });
    }
    return files;
}

std::vector<std::string_view> wholeLinesOf(const std::string& source)
{
    return split(std::string_view(source).substr(0, source.size() - (source.ends_with('\n') ? 1 : 0)), "\n");
}

} // namespace

std::string patchBetween(const std::string& before, const std::string& after, const std::string& name,
                         const FileReader& readUsersFile)
{
    const LineChanges changes = compareLines(wholeLinesOf(before), wholeLinesOf(after));
    const auto files = changesByFile(sourceLines(before, name), changes, readUsersFile);
    if (!files)
        return unifiedDiff(name, before, changes);
    std::string patch;
    for (const auto& [file, own] : *files)
        patch += unifiedDiff(file, readUsersFile(file).value(), own);
    return patch;
}

} // namespace ndtune
