#pragma once

#include "engine/problem/filestore.h"

#include <string>
#include <vector>

namespace ndtune {

inline constexpr std::uint64_t maxSourceBytes = 32 << 20;

/// The source with its includes written out, so that it can travel and be hashed as one text. #line directives keep
/// the compiler's messages on the user's own lines, under names relative to `folder`. An include that is not found
/// stays as it is: it may be in a branch that is never compiled. Where the text would pass the limit, a
/// guarded header is written out only where it may not have been read yet. Throws InputError.
std::string expandIncludes(const std::string& path, const std::string& folder,
                           const std::vector<std::string>& includeFolders, FileStore& files);

/// Whether such a text has an #include whose file a macro names.
bool hasIncludeByMacro(std::string_view text);

/// As expandIncludes, and also writes out the files that macros name, as the source or these options define them.
std::string expandIncludesByMacro(const std::string& path, const std::string& folder,
                                  const std::vector<std::string>& includeFolders, FileStore& files,
                                  std::string_view options);

/// The folders that -I names among build options.
std::vector<std::string> includeFoldersIn(std::string_view options);

/// The source without a macro such as STRINGIFY( ) around it, which only makes a string of it for a host program.
/// A macro that the source or the options define stays.
std::string withoutWrapperMacro(std::string source, std::string_view options);

} // namespace ndtune
