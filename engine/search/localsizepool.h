#pragma once

#include "engine/search/gaussianprocess.h"
#include "engine/search/random.h"
#include "engine/search/search.h"

namespace ndtune {

/// The local sizes that the model weighs: every trial so far, and then the space or the likeliest part of a large one.
struct LocalSizePool {
    LocalSizePool(const Run& run, const SearchRequest& request, Random& random);

    std::vector<Configuration> configurations;
    std::vector<Size3> sizes;
    std::vector<float> modelTimes; ///< from SearchRequest::model; empty without one
    std::vector<ModelPoint> points;
    /// How what the hypotheses leave unexplained varies between `points`, before any learning.
    Covariance covariance;
};

} // namespace ndtune
