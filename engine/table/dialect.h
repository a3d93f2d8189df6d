#pragma once

// The names that callers used before TableFormat.

#include "engine/table/fields.h"
#include "engine/table/limits.h"

namespace ndtune {

class Table;
struct TableLayout;
struct Conversion;
struct Merge;
enum class Column;

enum class Dialect { Acl, AclHeader, AclWbsm, Json, Other };
inline constexpr Dialect allDialects[] = {Dialect::Json, Dialect::Acl, Dialect::AclHeader, Dialect::AclWbsm};

std::string toString(Dialect dialect);
std::string dialectTitle(Dialect dialect);
bool hasColumn(Dialect dialect, Column column);
Conversion convert(const Table& table, Dialect dialect);
Dialect dialectToSave(const Table& table, std::string_view path);
std::shared_ptr<const TableLayout> cleanLayout(Dialect dialect);
std::vector<std::vector<std::string>> blockOfRows(const std::vector<Row>& rows, Dialect dialect);
Merge mergeTables(const std::vector<const Table*>& tables, Dialect dialect);

} // namespace ndtune
