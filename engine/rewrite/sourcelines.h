#pragma once

#include "engine/base/place.h"

#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// One line of a source whose includes are written out.
struct SourceLine {
    std::string_view text; ///< without its line feed
    Place place;           ///< in the user's file; line 0 for a #line directive
};

/// `name` is the file that lines before any #line are in.
std::vector<SourceLine> sourceLines(std::string_view source, const std::string& name);

/// The name of the directive that the line starts: "if", "define". Empty for any other line.
std::string_view directiveName(std::string_view line);

/// Whether every #if of the text ends within it, and every #else and #endif has its #if there.
bool hasWholeConditionals(std::string_view text);

/// Its lines of #if, #else and their kin, and its other lines.
struct SplitConditionals {
    std::string directives, code;
};
SplitConditionals splitConditionals(std::string_view text);

/// The blanks at the start of the line that holds the offset.
std::string_view indentationAt(std::string_view source, std::size_t offset);

} // namespace ndtune
