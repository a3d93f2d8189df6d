#pragma once

#include "engine/base/size3.h"
#include "engine/rewrite/rewriteoptions.h"

#include <string>
#include <vector>

namespace ndtune {

/// Which rewrites to make of a kernel, and how.
struct Recipe {
    /// The most items that a work-item may get.
    static constexpr std::uint64_t maxItems = 1024;
    static constexpr std::uint64_t maxUnroll = 256;

    bool noAlias = false;
    std::vector<std::string> constants; ///< the arguments' names
    Size3 factors{1, 1, 1};
    std::array<bool, 3> spaced{}; ///< a work-item's items lie a group's width apart, not side by side
    Size3 order{0, 1, 2};         ///< the kernel's axis that each axis of the launch runs along
    std::uint64_t unroll = 0;
    std::vector<std::string> options;

    bool has(RewriteKind kind) const;
    Recipe without(RewriteKind kind) const;
    /// As `--with` spells it: "coarsen=4s,2,1".
    std::string step(RewriteKind kind) const;
    bool changesLaunch() const { return has(RewriteKind::Coarsen) || has(RewriteKind::Reorder); }

    bool operator==(const Recipe&) const = default;
};

/// Its steps, with spaces between them.
std::string toString(const Recipe& recipe);

/// Throws InputError.
Recipe parseRecipe(std::string_view steps);

} // namespace ndtune
