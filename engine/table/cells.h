#pragma once

#include "engine/base/spreadsheet.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

/// One line as ACL or a spreadsheet wrote it: unquoted, trimmed, and without empty cells at its end.
struct Cells {
    std::vector<std::string> values;
    char separator = ';';
};

/// Cuts at one separator, where it is outside quotes. Empty cells stay.
std::vector<std::string> splitAt(std::string_view line, char separator);

/// Finds the line's separator among ';', tab, ',' and '|'.
Cells splitCells(std::string_view line);

/// The text as one cell, in quotes where it needs them.
std::string quotedCell(const std::string& text);

/// A whole number, also as a spreadsheet shows it: "4.0", "4.00", "4E+00".
std::optional<std::int64_t> parseCellInteger(std::string_view cell);

} // namespace ndtune
