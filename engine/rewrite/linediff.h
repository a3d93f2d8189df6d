#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// What turns one list of lines into another. Lines count from 1.
struct LineChanges {
    std::set<std::size_t> removed;
    std::map<std::size_t, std::vector<std::string_view>> added; ///< after that line; 0 is the start
};

/// The fewest changes, by Myers's algorithm. The added lines are views of `after`'s.
LineChanges compareLines(const std::vector<std::string_view>& before, const std::vector<std::string_view>& after);

/// The changes to a file's bytes, in the unified format. Added lines end as the file's first line does.
std::string unifiedDiff(const std::string& name, std::string_view content, LineChanges changes);

} // namespace ndtune
