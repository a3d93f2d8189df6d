#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// An element of a buffer that a loop changes in every turn, and that can stay in a register until the loop ends.
struct Accumulator {
    std::size_t buffer = 0;                ///< among the tree's variables
    std::vector<const TreeNode*> accesses; ///< all that the loop makes to the buffer
};

/// A compiler finds these in a loop for one item, but not once several items' elements might be the same. They cannot
/// be, unless the original's work-items raced.
std::vector<Accumulator> findAccumulators(const Draft& draft, const TreeNode& loop);

} // namespace ndtune
