#pragma once

#include "engine/rewrite/rewriter.h"

namespace ndtune::test {

/// A kernel without races for rewrite_launcher, with a launch of it and rewrites to make.
struct GeneratedCase {
    std::string kernel;
    std::string source; ///< all of its names end in the seed, so that many make one program
    OriginalLaunch launch;
    Recipe recipe;
    Size3 lws{}; ///< for a kernel whose launch the recipe changes
};

GeneratedCase generateCase(unsigned seed);

} // namespace ndtune::test
