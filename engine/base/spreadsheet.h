#pragma once

#include <string>
#include <string_view>

namespace ndtune {

// What spreadsheets and editors leave in the cells of a CSV file.

/// Without blanks, no-break spaces and byte order marks at either end.
std::string_view withoutPadding(std::string_view text);

/// Whether the text starts with a formula's error, such as #N/A, which must not pass for a comment or a word.
bool startsWithCellError(std::string_view text);

/// The cell, with TRUE and False in lower case.
std::string withPlainTruth(std::string_view cell);

} // namespace ndtune
