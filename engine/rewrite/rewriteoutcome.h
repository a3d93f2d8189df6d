#pragma once

#include "engine/base/rewrittenkernel.h"
#include "engine/rewrite/rewriteoptions.h"

#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// In the order of RewriteKind.
inline constexpr std::array<std::string_view, 6> rewriteKindNames{"noalias", "constants", "coarsen",
                                                                  "reorder", "unroll",    "options"};

/// What a search of rewrites found.
struct RewriteOutcome {
    /// What one rewrite of the winner gains over the winner without it.
    struct Contribution {
        RewriteKind kind = RewriteKind::NoAlias;
        std::string step; ///< "coarsen=2,1,1"
        double speedup = 1;
    };
    /// A rewrite that is not safe for this kernel or this launch.
    struct Refusal {
        RewriteKind kind = RewriteKind::NoAlias;
        std::string file;
        std::size_t line = 0;
        std::string reason;
    };
    /// One rewritten kernel that was built, at the best of the local sizes that it was launched with.
    struct Attempt {
        std::string recipe;
        Size3 lws{};
        double ms = 0;
        std::string failure; ///< empty where it ran and gave the original's output
    };

    /// Absent where no rewrite beat the original at its best local size.
    std::optional<RewrittenKernel> winner;
    Size3 gws{};                    ///< of the winner's launch
    std::string patch;              ///< a unified diff against the user's own files
    std::vector<std::string> terms; ///< what must hold of a launch, in words
    bool dependsOnGroup = false;    ///< the kernel can tell its local size
    std::vector<Contribution> contributions;
    double speedupOfSize = 1; ///< what the local size and the parameters gain without rewrites
    /// The largest absolute difference from the original's output. Absent where every byte is the same.
    std::optional<double> largestError;

    std::vector<Refusal> refusals;
    std::vector<Attempt> attempts;
};

} // namespace ndtune
