#pragma once

#include "engine/table/format.h"

namespace ndtune {

/// In the order in which they are offered a file.
const std::vector<const TableFormat*>& tableFormats();

/// Throws InputError for an unknown name.
const TableFormat& formatNamed(std::string_view name);

const TableFormat& jsonFormat();

/// For a new file: the format that has the name's suffix, else JSON.
const TableFormat& formatForName(std::string_view path);

/// The format in which to save the tables' rows under a name. A suffix chooses the application; without a known one
/// it is the first table's. Among an application's formats it is the tables' own, unless a row needs a wider one.
const TableFormat& formatToSave(const std::vector<const Table*>& tables, std::string_view path);
const TableFormat& formatToSave(const Table& table, std::string_view path);

/// Tells the format from the content. Throws InputError where the bytes are not a table that this version knows; a bad
/// row is a finding. `name` is for messages, and gives an empty file its format.
ParsedTable parseTable(std::string bytes, const std::string& name);

/// The file's bytes.
std::string formatTable(const Table& table);

} // namespace ndtune
