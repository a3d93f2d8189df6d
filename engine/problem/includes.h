#pragma once

#include "engine/problem/filestore.h"

#include <string>
#include <vector>

namespace ndtune {

inline constexpr std::uint64_t maxSourceBytes = 32 << 20;

/// The source with its includes written out, so that it can travel and be hashed as one text. #line directives keep
/// the compiler's messages on the user's own lines, under names relative to `folder`. An include that is not found
/// stays as it is: it may be in a branch that is never compiled. Throws InputError.
std::string expandIncludes(const std::string& path, const std::string& folder,
                           const std::vector<std::string>& includeFolders, FileStore& files);

} // namespace ndtune
