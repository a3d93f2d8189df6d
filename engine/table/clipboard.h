#pragma once

#include "engine/table/columns.h"

namespace ndtune {

using CellBlock = std::vector<std::vector<std::string>>;

/// Tab-separated lines for a spreadsheet. Text that one would take for a formula gets a leading apostrophe.
std::string formatBlock(const CellBlock& block);
/// Undoes formatBlock, and reads what a spreadsheet copies.
CellBlock parseBlock(std::string_view text);

/// Whole rows under a line of column titles: the columns that can be typed, where the format has them.
CellBlock blockOfRows(const std::vector<Row>& rows, const TableFormat& format);

/// The rows in pasted text: any table, or cells under our column titles. Nothing where the text is just cells, as when
/// it starts with a number. Throws InputError where it has the shape of rows and a bad one.
std::optional<std::vector<Row>> rowsOfText(const std::string& text);

} // namespace ndtune
