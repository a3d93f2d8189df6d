#pragma once

#include "engine/table/acl/acllayout.h"
#include "engine/table/cells.h"

namespace ndtune {

/// The columns that a header such as "lws wbsm" announces, if the line is one.
std::optional<AclColumns> columnsOfHeader(const Cells& cells);

/// The columns of a line of names such as "key,x,y,z", if it is one.
std::optional<AclColumns> columnsOfNames(const Cells& cells);

/// Moved to the right where a spreadsheet's data did not start in its first column.
AclColumns columnsForLine(const Cells& cells, AclColumns columns);

/// How many cells the columns need.
std::size_t widthOf(const AclColumns& columns);

/// Whether no cell after the first starts like a number, so that the line cannot be a damaged row.
bool hasNoNumbers(const Cells& cells);

// These throw InputError without a place.
void requireAclKey(std::string_view key);
Row rowOfCells(Cells cells, const AclColumns& columns);

} // namespace ndtune
