#pragma once

#include "engine/table/format.h"

namespace ndtune {

/// Version 2 is for tables with a rewrite: a reader of version 1 would use such a row's size with the original kernel.
inline constexpr int newestJsonTableVersion = 2;

ParsedTable parseJsonTable(std::string text, const std::string& name);
void writeJsonTable(const Table& table, const PieceSink& write);

/// The row as a JSON object on one line. Members at their defaults are left out, but for `wbsm` and `parameters` where
/// `complete` is set.
void appendJsonRow(std::string& text, const Row& row, bool complete = false);

/// The text as a JSON string, with its quotes.
std::string jsonString(const std::string& text);

} // namespace ndtune
