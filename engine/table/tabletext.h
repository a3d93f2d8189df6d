#pragma once

#include "engine/base/filepieces.h"
#include "engine/table/finding.h"
#include "engine/table/table.h"

namespace ndtune {

/// A reader gives up after this many errors.
inline constexpr std::size_t maxReadErrors = 100;

struct ParsedTable {
    Table table; ///< without the lines that have errors
    std::vector<Finding> findings;

    /// Throws the first error as an InputError.
    void throwFirstError(const std::string& name) const;
};

/// Tells the dialect from the content. Throws InputError where the bytes are not text, or not a table that this
/// version knows; a bad row is a finding. `name` is for messages, and gives an empty file its dialect.
ParsedTable parseTable(std::string bytes, const std::string& name);

/// The file's bytes. Lines of an ACL table that were not edited are as they were read.
std::string formatTable(const Table& table);

// The parts of the two above.
ParsedTable parseAclTable(std::string text, std::string byteOrderMark);
ParsedTable parseJsonTable(std::string text, const std::string& name);
std::string formatAclTable(const Table& table);
/// Without a byte order mark, in pieces that end with a line.
void writeAclTable(const Table& table, const PieceSink& write);
void writeJsonTable(const Table& table, const PieceSink& write);

/// The row as a JSON object on one line. Members at their defaults are left out, but for `wbsm` and `parameters` where
/// `complete` is set.
void appendJsonRow(std::string& text, const Row& row, bool complete = false);

/// The text as a JSON string, with its quotes.
std::string jsonString(const std::string& text);

bool isUtf8(std::string_view text);

} // namespace ndtune
