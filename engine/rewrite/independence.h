#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// Throws RewriteRefused unless the kernel's items may be handed to other work-items, as the draft's mapping does.
void checkItemsAreIndependent(const Draft& draft, RewriteKind blamed);

} // namespace ndtune
