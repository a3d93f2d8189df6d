#pragma once

#include "engine/search/parameterfeatures.h"
#include "engine/search/random.h"

namespace ndtune {

/// What a search has learnt about where in a large space to look. All of it is empty at first.
struct PoolHistory {
    std::size_t tried = 0;
    /// The last pool's points, each after its expected improvement.
    std::vector<std::pair<double, std::size_t>> untried;
    std::vector<std::optional<std::size_t>> leaders; ///< the trials' points, fastest first; none outside the space
};

/// The points that the model weighs, some of them more than once. That is all of a small space. Of a large one it is a
/// random sample, the most promising points so far, and their neighbours, so the pool moves towards the optimum.
std::vector<std::size_t> chooseParameterPool(const Space& space, const ParameterFeatures& features, PoolHistory history,
                                             Random& random);

} // namespace ndtune
