#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// Adds `restrict` to the kernel's buffers, and `const` to those that are only read. Throws RewriteRefused.
void addNoAlias(Draft& draft);

} // namespace ndtune
