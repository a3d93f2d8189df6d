#pragma once

#include "engine/measure/pairedtest.h"
#include "engine/search/effort.h"

namespace ndtune {

struct PairedComparison {
    bool faster = false;
    bool stopped = false; ///< a stop request came before the answer
    std::size_t pairs = 0;
    Gain gain;
    double baselineMs = 0; ///< the median within the pairs
};

/// Launches the two in fresh, checked pairs until the stopping rule has an answer or the budget is spent. It goes on
/// from the pairs that the run already holds. Returns nothing where one of the two fails.
std::optional<PairedComparison> compareInPairs(BudgetedExecutor& device, const Configuration& baseline,
                                               const Configuration& challenger, const ExpectedGain& expected);

/// The challenger of the confirmation that a resumed search was in the middle of, or had finished.
std::optional<std::size_t> challengerUnderTest(const Run& run, const Configuration& baseline);

} // namespace ndtune
