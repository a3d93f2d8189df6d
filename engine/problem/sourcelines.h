#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace ndtune {

// As much of OpenCL C as it takes to find its directives, where there is no compiler to ask.

/// Whether a block comment is open at the end of the line.
bool endsInComment(std::string_view line, bool inComment);

/// What follows the line's #, or nothing. Comments may come before it.
std::string_view directiveOf(std::string_view line, bool inComment);

/// The word that the text starts with, and what follows it.
std::pair<std::string_view, std::string_view> firstWord(std::string_view text);

/// The numbers of the lines that hold more than comments.
std::vector<std::size_t> codeLines(const std::vector<std::string_view>& lines);

} // namespace ndtune
