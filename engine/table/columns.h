#pragma once

#include "engine/table/format.h"

namespace ndtune {

struct TableLinks;

/// A row seen as cells. Kernel to ComputeUnits are parts of the key.
enum class Column {
    Key,
    X,
    Y,
    Z,
    Wbsm,
    Parameters,
    Kernel,
    DataType,
    Layout,
    Dimensions,
    Target,
    ComputeUnits,
    GlobalSize,
    Time,
    Speedup,
    Origin,
    Device,
    Driver,
    SourceHash,
    Overrides,
    Program,
    Rewrite,
    Rule,
    Share,
    Launches,
};
inline constexpr int columnCount = static_cast<int>(Column::Launches) + 1;

struct ColumnInfo {
    const char* name; ///< in filters and on the command line
    const char* title;
    const char* help;
    bool numeric;
    bool editable;
    std::optional<Field> field; ///< that a format must hold to have the column
};

const ColumnInfo& infoOf(Column column);
/// By name or title, in any case.
std::optional<Column> parseColumn(std::string_view text);
/// "key, x, y, ...".
std::string columnNames();
bool hasColumn(const TableFormat& format, Column column);
bool isEditable(const TableFormat& format, Column column);

/// Share and Launches come from the links, and are empty without them.
std::string cellText(const Row& row, Column column, const TableLinks* links = nullptr);

/// The row with the cell typed in, as `retyped` leaves it. Throws InputError.
Row withCell(const Row& row, Column column, std::string_view text);

/// `changed`, without the claims of a measurement where it no longer is what was measured.
Row retyped(const Row& old, Row changed);

/// Reads "TILE=2 FAST=true". Throws InputError.
Values parseParameters(std::string_view text);

} // namespace ndtune
