#pragma once

#include "engine/measure/drift.h"
#include "engine/measure/statistics.h"
#include "engine/search/run.h"

#include <vector>

namespace ndtune {

/// What is believed of the logarithm of one trial's time.
struct Belief {
    std::size_t trial = 0;
    double value = 0;
    double variance = 0;
};

/// What a run's samples say without any model, with drift taken out and outliers discounted.
struct Estimates {
    std::vector<Belief> working; ///< the trials that have not failed, fastest first
    Noise noise;                 ///< as measured among the faster trials
    double deviation = 0;        ///< of one launch, for planning: a usual figure until the noise is known
    Drift drift;

    /// Null for a trial that failed.
    const Belief* of(std::size_t trial) const;
};

Estimates estimate(const Run& run, bool exact);

} // namespace ndtune
