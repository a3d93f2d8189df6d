#pragma once

#include "engine/base/device.h"
#include "engine/rewrite/rewriter.h"

namespace ndtune {

/// The recipes that are worth a build, judged by the findings of its trace, its syntax, its launch and the device. Each
/// list has the most promising first, and holds only rewrites that are wanted and that are safe for this kernel.
class RecipeCandidates {
public:
    /// `advised` has the rewrites that the findings name, the costliest finding first.
    RecipeCandidates(const AnalysedKernel& kernel, const OriginalLaunch& launch, const DeviceInfo& device,
                     const std::vector<RewriteKind>& wanted, std::vector<Recipe> advised = {});

    /// Why wanted rewrites are left out.
    const std::vector<RewriteRefused>& refusals() const { return m_refusals; }

    /// Those that only tell the compiler more.
    std::vector<Recipe> promises() const;
    /// Ways of coarsening, reordering and unrolling a recipe that does none of that.
    std::vector<Recipe> shapes(const Recipe& base) const;
    /// Those a step away.
    std::vector<Recipe> neighbours(const Recipe& recipe) const;
    std::vector<Recipe> withOptions(const Recipe& recipe) const;

private:
    bool allows(RewriteKind kind) const;
    bool isSensible(const Recipe& recipe) const;
    std::vector<Size3> orders() const;
    std::vector<Recipe> coarsenings(const Recipe& base) const;

    const OriginalLaunch& m_launch;
    const DeviceInfo& m_device;
    std::vector<Recipe> m_advised;
    std::vector<RewriteKind> m_allowed;
    std::vector<RewriteRefused> m_refusals;
    std::vector<std::string> m_integers, m_numbers; ///< the arguments that may be compiled in
    std::array<double, 3> m_scattered;
    bool m_hasLongLoop;
};

} // namespace ndtune
