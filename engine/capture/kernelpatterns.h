#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <fnmatch.h>

namespace ndtune {

/// Whether one of the shell patterns, as --kernel takes them, matches the kernel's name.
inline bool matchesAnyPattern(const std::vector<std::string>& patterns, const std::string& kernel)
{
    return std::ranges::any_of(
        patterns, [&](const std::string& pattern) { return ::fnmatch(pattern.c_str(), kernel.c_str(), 0) == 0; });
}

} // namespace ndtune
