#pragma once

#include "engine/search/estimates.h"

#include <memory>

namespace ndtune {

class SearchState;

/// Decides which configurations to try. The baseline before it and the confirmation after it are the same for all.
class Strategy {
public:
    virtual ~Strategy() = default;

    /// Launches candidates through the state's executor, going on from whatever the run already holds.
    virtual void explore() = 0;

    /// May improve the estimates of the working trials, as a model can from their neighbours. Leaves them fastest
    /// first.
    virtual void improve(std::vector<LogTimeEstimate>& /*estimates*/) {}
};

std::unique_ptr<Strategy> bayesianStrategy(SearchState& state);
std::unique_ptr<Strategy> listStrategy(SearchState& state);
std::unique_ptr<Strategy> fullStrategy(SearchState& state);

/// Launches these points of the space once each, in order. Returns false where the budget ended it early.
/// `laterRepeats` are the launches that the caller will make afterwards, for the progress reports.
bool launchEach(SearchState& state, const std::vector<std::size_t>& points, double laterRepeats = 0);

} // namespace ndtune
