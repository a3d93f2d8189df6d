#pragma once

#include "engine/table/table.h"

namespace ndtune {

// Rows for a large table first go to a file beside it, a line each, so that a row costs no save of the whole table and
// a kill loses none. Every reader of the table adds them, and the next save takes them in. Hold the table's FileLock to
// change that file.

std::string pendingPathOf(const std::string& tablePath);

/// Empty where there is no such file.
std::string readPendingText(const std::string& tablePath);

/// Puts them into the table. A line that a kill cut short is passed over.
void putPendingRows(Table& table, std::string_view text);

/// They are on the disk when it returns. Throws Error.
void appendPendingRows(const std::string& tablePath, const std::vector<Row>& rows);

void removePendingRows(const std::string& tablePath);

} // namespace ndtune
