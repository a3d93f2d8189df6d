#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// Splits a command into words by POSIX shell quoting, and expands nothing. Throws InputError for an open quote.
std::vector<std::string> splitShellWords(std::string_view command);

/// A command that a shell splits into exactly these words.
std::string joinShellWords(const std::vector<std::string>& words);

} // namespace ndtune
