#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// Writes a kernel that goes through the original's items as the draft's mapping says. Throws RewriteRefused where the
/// original could tell the difference.
void remapItems(Draft& draft);

} // namespace ndtune
