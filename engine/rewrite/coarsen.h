#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// Gives each work-item several items. remapItems then writes the kernel for that.
void coarsenItems(Draft& draft);

} // namespace ndtune
