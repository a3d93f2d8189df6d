#pragma once

#include "engine/measure/pairedtest.h"
#include "engine/search/effort.h"
#include "engine/search/guide.h"
#include "engine/search/ledger.h"

#include <memory>

namespace ndtune {

/// What the steps of one search share: the launches, the baseline in effect, and in `auto` the model.
class Contest {
public:
    Contest(const SearchRequest& request, Executor& executor, RunObserver& observer, const std::stop_token& stop);

    Ledger ledger;
    std::unique_ptr<Guide> guide; ///< null in the modes that walk a list
    Configuration baseline;
    std::vector<std::string> warnings;

    void warn(const std::string& text);

    struct Standing {
        std::vector<Belief> challengers; ///< those that may win, best first
        std::optional<Belief> baseline;

        /// What the first challenger seems to gain over the baseline.
        Prospect gain() const;
    };
    Standing standing();

private:
    RunObserver& m_observer;
};

// The steps, in their order. Each goes on from whatever the run already holds.

/// Measures and checks what the user has now. Returns why the search cannot go on, where it cannot.
std::optional<std::string> establishBaseline(Contest& contest);

/// `auto`: tries the hints, and then what the model proposes.
void explore(Contest& contest, const std::vector<Configuration>& hints);

/// The other modes: tries every candidate, and in `full` samples them in shuffled rounds.
void walk(Contest& contest);

/// Re-measures the leaders until it is clear enough which of them is best.
void refine(Contest& contest);

/// Sets the best challenger against the baseline on fresh samples, and gives the verdict.
Result confirm(Contest& contest);

/// The confirmation that a resumed search was in the middle of, or had finished: its challenger.
std::optional<std::size_t> challengerUnderTest(const Contest& contest);

/// Adds the ties, and warns of drift, a coarse timer and a winner at the edge of the space.
void review(Contest& contest, Result& result);

} // namespace ndtune
