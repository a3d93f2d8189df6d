#pragma once

#include "engine/analysis/indexmodel.h"

#include <map>

namespace ndtune {

/// Where a kernel divides an argument by the constant size of a block, as in n / 32, the quotient is its real stride or
/// bound. This makes the argument's symbol stand for that number of blocks, and gives each such symbol's block size.
std::map<std::size_t, std::int64_t> countInBlocks(IndexModel& model);

} // namespace ndtune
