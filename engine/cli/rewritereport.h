#pragma once

#include "engine/base/json.h"
#include "engine/search/result.h"

namespace ndtune {

/// What each rewrite of the winner contributed, its terms, and the rewrites that were refused or failed.
void printRewrites(const Result& result);

/// The winning rewrite with its patch, terms and contributions. Null where the original kernel won.
Json winningRewriteJson(const Result& result);

/// Every rewritten kernel that was tried, and every refusal. Null where no rewrites were searched.
Json triedRewritesJson(const Result& result);

} // namespace ndtune
