#pragma once

#include "engine/measure/pairedtest.h"
#include "engine/search/budgetedexecutor.h"
#include "engine/search/effort.h"
#include "engine/search/strategy.h"

#include <memory>

namespace ndtune {

/// What the steps of one search share: the launches, the baseline in effect, and the strategy.
class SearchState {
public:
    SearchState(const SearchRequest& request, Executor& executor, RunObserver& observer, const std::stop_token& stop);

    const SearchRequest& request;
    BudgetedExecutor device;
    Configuration baseline;
    std::vector<std::string> warnings;
    std::unique_ptr<Strategy> strategy;

    void note(const std::string& text) { m_observer.noted(Severity::Note, text); }
    /// Also goes into the result.
    void warn(const std::string& text);

    struct Ranking {
        std::vector<LogTimeEstimate> challengers; ///< those that may win, best first
        std::optional<LogTimeEstimate> baseline;

        /// What the first challenger seems to gain over the baseline.
        ExpectedGain gain() const;
    };
    Ranking ranking();

private:
    RunObserver& m_observer;
};

// The steps, in their order. Each goes on from whatever the run already holds.

/// Measures and checks what the user has now. Returns why the search cannot go on, where it cannot.
std::optional<std::string> establishBaseline(SearchState& state);

/// Says what the budget will buy, once the baseline has shown what a launch costs.
void forecastBudget(SearchState& state);

/// Re-measures the leaders until it is clear enough which of them is best.
void refine(SearchState& state);

/// Sets the best challenger against the baseline on fresh samples, and gives the verdict.
Result confirm(SearchState& state);

/// Adds the ties and the worst launches, and warns of drift, a coarse timer and a winner at the edge of the space.
void review(SearchState& state, Result& result);

} // namespace ndtune
