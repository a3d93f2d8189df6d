#pragma once

#include <functional>
#include <optional>
#include <string>

namespace ndtune {

/// The bytes of the user's file that a #line directive names, where there is such a file.
using FileReader = std::function<std::optional<std::string>(const std::string& name)>;

/// A unified diff against the user's own files, for `patch -p1`, from two sources whose includes are written out.
/// Where a change cannot be traced to a line of such a file, the diff is against the first source, under `name`.
std::string patchBetween(const std::string& before, const std::string& after, const std::string& name,
                         const FileReader& readUsersFile);

} // namespace ndtune
