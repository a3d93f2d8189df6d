#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// Whether the node is an innermost loop that may run many times, and has no unroll hint of its own.
bool isWorthUnrolling(const KernelTree& tree, const TreeNode& node);

/// Asks the compiler to unroll every such loop, so that the loads of several turns are under way together. Throws
/// RewriteRefused where there is none.
void addUnrollHints(Draft& draft);

} // namespace ndtune
