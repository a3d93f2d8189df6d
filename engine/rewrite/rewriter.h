#pragma once

#include "engine/analysis/kernelfacts.h"
#include "engine/analysis/kerneltree.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/rewrite/recipe.h"

namespace ndtune {

/// A rewrite is not safe for this kernel or this launch. what() has the file, the line and the reason.
class RewriteRefused : public Error {
public:
    RewriteRefused(RewriteKind kind, Place place, std::string reason);

    RewriteKind kind;
    Place place;
    std::string reason;
};

/// The launch that a kernel is rewritten for.
struct OriginalLaunch {
    struct Argument {
        std::string bytes;      ///< of a number or a vector
        std::string whyVarying; ///< empty where it may be compiled in
    };

    unsigned dimensions = 1;
    Size3 gws{1, 1, 1};
    Size3 offset{};
    std::vector<Argument> arguments;
    std::vector<std::pair<std::size_t, std::size_t>> overlaps; ///< pairs of arguments that share memory
    std::optional<Place> race;                                 ///< where a trace has shown two work-items to race
    bool mayChangeResults = false;                             ///< the user has stated a tolerance
};

/// A kernel as the analyser has read it.
struct AnalysedKernel {
    KernelTree tree;
    KernelFacts facts;
    std::string file; ///< that lines before any #line are in
    std::string options;

    Place placeAt(std::size_t offset) const;
};

/// Throws AnalyserError and Stopped.
AnalysedKernel analyseForRewriting(const KernelSource& source, const std::string& kernel,
                                   const AnalyserOptions& options = {});

/// What becomes of the source's other kernels. A program builds many times faster without their bodies.
enum class OtherKernels { Kept, Emptied };

/// All but its `original`. Throws RewriteRefused, and InputError for an argument or an axis that is not there.
RewrittenKernel rewriteKernel(const AnalysedKernel& kernel, const OriginalLaunch& launch, const Recipe& recipe,
                              OtherKernels others = OtherKernels::Kept);

/// What must hold of a launch, in words.
std::vector<std::string> describeTerms(const KernelTree& tree, const RewrittenKernel& rewritten);

} // namespace ndtune
