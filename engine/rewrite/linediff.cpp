#include "engine/rewrite/linediff.h"

#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

constexpr std::size_t contextLines = 3;

/// After some number of edits: for each number of removals among them, how many old lines have been passed.
using Reach = std::vector<std::size_t>;

bool endsInRemoval(const Reach& earlier, std::size_t removals)
{
    return removals == earlier.size() || (removals > 0 && earlier[removals - 1] >= earlier[removals]);
}

} // namespace

LineChanges compareLines(const std::vector<std::string_view>& before, const std::vector<std::string_view>& after)
{
    std::vector<Reach> rounds;
    std::size_t removals = 0;
    for (bool done = false; !done;) {
        const std::size_t edits = rounds.size();
        Reach reach;
        for (removals = 0; removals <= edits && !done; ++removals) {
            std::size_t old = edits == 0                               ? 0
                              : endsInRemoval(rounds.back(), removals) ? rounds.back()[removals - 1] + 1
                                                                       : rounds.back()[removals];
            std::size_t now = old + edits - 2 * removals;
            for (; old < before.size() && now < after.size() && before[old] == after[now]; ++old)
                ++now;
            reach.push_back(old);
            done = old == before.size() && now == after.size();
        }
        rounds.push_back(std::move(reach));
    }
    LineChanges changes;
    --removals;
    for (std::size_t edits = rounds.size() - 1; edits > 0; --edits) {
        const Reach& earlier = rounds[edits - 1];
        if (endsInRemoval(earlier, removals)) {
            changes.removed.insert(earlier[--removals] + 1);
        } else {
            std::vector<std::string_view>& added = changes.added[earlier[removals]];
            added.insert(added.begin(), after[earlier[removals] + edits - 1 - 2 * removals]);
        }
    }
    return changes;
}

std::string unifiedDiff(const std::string& name, std::string_view content, LineChanges changes)
{
    std::vector<std::string_view> lines = split(content, "\n");
    const std::string lineEnd = lines.front().ends_with('\r') ? "\r\n" : "\n";
    const bool isOpen = !lines.back().empty();
    lines.resize(lines.size() - (isOpen ? 0 : 1));
    // A last line that lacks its end gets one before anything can follow it.
    if (isOpen && changes.added.contains(lines.size()) && changes.removed.insert(lines.size()).second)
        changes.added[lines.size()].insert(changes.added[lines.size()].begin(), lines.back());

    std::set<std::size_t> touched = changes.removed;
    for (const auto& [line, added] : changes.added)
        touched.insert(line);
    // A tab ends a name that has blanks in it.
    std::string text = formatText("--- a/{0}{1}\n+++ b/{0}{1}\n", name, name.find(' ') != name.npos ? "\t" : "");
    std::size_t oldBefore = 0;
    std::size_t newBefore = 0;
    for (auto next = touched.begin(); next != touched.end();) {
        const std::size_t first = *next - std::min(*next, contextLines);
        std::size_t last = *next;
        while (++next != touched.end() && *next <= last + 2 * contextLines + 1)
            last = *next;
        std::string hunk;
        std::size_t oldCount = 0;
        std::size_t newCount = 0;
        for (std::size_t line = first; line <= std::min(last + contextLines, lines.size()); ++line) {
            if (line > 0) {
                const bool stays = !changes.removed.contains(line);
                hunk += formatText("{}{}\n{}", stays ? " " : "-", lines[line - 1],
                                   isOpen && line == lines.size() ? "\\ No newline at end of file\n" : "");
                ++oldCount;
                newCount += stays ? 1 : 0;
            }
            for (const std::string_view added : changes.added[line]) {
                hunk += formatText("+{}{}", added, lineEnd);
                ++newCount;
            }
        }
        const std::size_t start = std::max<std::size_t>(first, 1);
        text += formatText("@@ -{},{} +{},{} @@\n{}", start, oldCount, start + newBefore - oldBefore, newCount, hunk);
        oldBefore += oldCount;
        newBefore += newCount;
    }
    return text;
}

} // namespace ndtune
