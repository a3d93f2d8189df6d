#pragma once

#include "engine/table/table.h"

#include <string>
#include <vector>

namespace ndtune {

/// Throws InputError, naming the line. What is doubtful but readable is added to `warnings`.
Table readTable(const std::string& path, std::vector<std::string>* warnings = nullptr);

/// As readTable, but a missing file is an empty table: ACL's headerless dialect for a name in ".csv", else JSON.
Table readTableOrNew(const std::string& path, std::vector<std::string>* warnings = nullptr);

/// Puts the rows into the file as it is now, atomically and under a lock, so that no other process's rows are lost.
/// Returns a sentence for the user: how many rows the file holds, and who can read its dialect. Throws Error.
std::string putRows(const std::string& path, const std::vector<Row>& rows);

} // namespace ndtune
