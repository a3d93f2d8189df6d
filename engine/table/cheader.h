#pragma once

#include "engine/table/table.h"

namespace ndtune {

/// The rows in effect, except those for a rewritten kernel, as a header for C99 and C++ that includes nothing. It
/// defines `struct PREFIX_row` and `PREFIX_find(key, device_name)`. Throws InputError where the prefix is not a name in
/// C.
std::string formatCHeader(const Table& table, const std::string& prefix = "ndtune");

} // namespace ndtune
