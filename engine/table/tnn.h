#pragma once

#include "engine/table/format.h"

namespace ndtune {

/// Text that is split at white space: the number of rows, then `key n v1 .. vn` for each.
const TableFormat& tnnFormat();

} // namespace ndtune
