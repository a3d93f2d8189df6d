#pragma once

#include "engine/measure/drift.h"
#include "engine/measure/statistics.h"
#include "engine/search/run.h"

#include <vector>

namespace ndtune {

/// Trials that are over twice as slow as those that compete have less relative noise.
inline constexpr double competingSpan = 0.7;

/// An estimate of the logarithm of one trial's time.
struct LogTimeEstimate {
    std::size_t trial = 0;
    double value = 0;
    double variance = 0;
};

/// What a run's samples say without any model, with drift taken out and outliers discounted.
struct Estimates {
    std::vector<LogTimeEstimate> working; ///< the trials that have not failed, fastest first
    Noise noise;                          ///< as measured among the faster trials
    // For planning: the usual noise of such a device, blended with the measured noise.
    double deviation = 0;
    double outlierRate = 0;
    Drift drift;

    /// Null for a trial that failed.
    const LogTimeEstimate* of(std::size_t trial) const;
};

/// Whatever chooses a challenger or helps to test it must leave the confirmation's samples out, to stay independent.
Estimates estimate(const Run& run, bool exact, bool withConfirmation = false);

} // namespace ndtune
