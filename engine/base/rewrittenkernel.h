#pragma once

#include "engine/base/size3.h"

#include <map>
#include <string>
#include <vector>

namespace ndtune {

/// How a launch of the original kernel becomes a launch of a coarsened or reordered one.
struct LaunchMapping {
    /// The rewritten kernel counts in `int`, so the global size plus the offset may not pass this on any axis.
    static constexpr std::uint64_t maxExtent = 1 << 30;

    /// The kernel takes the original global size on this many axes, as further `int` arguments, and ignores work-items
    /// beyond it. 0 where the launch stays as it is.
    unsigned dimensions = 0;
    Size3 factors{1, 1, 1}; ///< items for each work-item, along the original axes
    Size3 order{0, 1, 2};   ///< the original axis that each axis of the launch runs along

    /// Rounded up to whole groups, unless `lws` is the driver's choice.
    Size3 globalSize(const Size3& original, const Size3& lws) const;
    Size3 offset(const Size3& original) const;
    /// Whether an original launch is within the axes and the extent that the kernel can count.
    bool covers(const Size3& gws, const Size3& offset) const;

    bool operator==(const LaunchMapping&) const = default;
};

/// What must hold of a launch for a rewritten kernel to stand in for the original. Arguments count from 0.
struct RewriteTerms {
    std::map<unsigned, std::string> constants; ///< the bytes that each of these arguments must have
    /// No argument of `written` may share memory with another argument of `memory`.
    std::vector<unsigned> memory, written;

    bool operator==(const RewriteTerms&) const = default;
};

/// The program that a kernel was rewritten from.
struct OriginalProgram {
    std::string hash;                                 ///< of its source, as in a captured launch's key
    std::string options;                              ///< that it was built with
    std::map<std::string, std::string> includedFiles; ///< the hash of each, by its absolute path

    bool operator==(const OriginalProgram&) const = default;
};

/// A rewritten kernel, with all that it takes to build and launch it in place of the original.
struct RewrittenKernel {
    std::string recipe;  ///< the rewrites as `--with` spells them: "noalias coarsen=2,1,1"
    std::string kernel;  ///< its name in `source`
    std::string source;  ///< the whole program, with its includes written out
    std::string options; ///< to add to the original's build options
    OriginalProgram original;
    LaunchMapping mapping;
    RewriteTerms terms;

    bool operator==(const RewrittenKernel&) const = default;
};

} // namespace ndtune
