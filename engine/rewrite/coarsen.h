#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// Gives each work-item several items. remapItems then writes the kernel for that.
void coarsenItems(Draft& draft);

/// Writes a kernel that goes through the original's items as the draft's mapping says. Throws RewriteRefused where the
/// original could tell the difference.
void remapItems(Draft& draft);

} // namespace ndtune
