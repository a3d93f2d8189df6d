#pragma once

#include "engine/base/stopwatch.h"
#include "engine/search/estimates.h"
#include "engine/search/search.h"

#include <cmath>
#include <optional>
#include <vector>

namespace ndtune {

/// Launches in one call of the executor. Larger batches save little, and delay a reaction to their results.
inline constexpr std::size_t usualBatch = 64;
inline constexpr std::size_t largestBatch = 256;

/// Some launches: first ones of new configurations, and repeats.
struct Work {
    double fresh = 0;
    double repeats = 0;
};

/// The one way from a strategy to the executor. It keeps the run, the budget and the costs, and tells the observer.
class BudgetedExecutor {
public:
    BudgetedExecutor(const SearchRequest& request, Executor& executor, RunObserver& observer, std::stop_token stop);

    const Run& run() const { return m_run; }
    const RunInfo& info() const { return m_run.info; }
    const Trial& trial(std::size_t index) const { return m_run.trials()[index]; }
    /// Null where it was never launched.
    const Trial* find(const Configuration& configuration) const;
    /// The trial whose first launch was the first to work, and so made the reference output. Null until there is one.
    const Trial* reference() const { return m_reference ? &trial(*m_reference) : nullptr; }
    const ExecutorTraits& traits() const { return m_traits; }
    const Estimates& estimates();
    std::uint64_t launchesIn(Phase phase) const { return m_phaseLaunches[static_cast<std::size_t>(phase)]; }
    std::uint64_t failures() const { return m_failures; }

    /// Launches as many as the budget allows, in one batch, and says whether that was all of them. The first `checked`
    /// of them are checked, and so is any configuration's first launch. The run's first is a warm-up.
    bool launch(const std::vector<Configuration>& configurations, Phase phase, std::size_t checked = 0);
    /// Whether a round trip costs enough to plan around.
    bool isRemote() const { return m_traits.roundTripMs > 2; }

    /// A budget of the search's own choosing, beside the user's.
    void allowLaunches(double launches) { m_allowance = launches; }
    /// The lesser of the two.
    double launchBudget() const;

    // Without a budget these are infinite. After a stop request nothing is left.
    double launchesLeft() const;
    double configurationsLeft() const;
    double millisecondsLeft() const;
    /// Whether the budget has room for this, as far as its cost can be foreseen.
    bool affords(const Work& work) const;
    /// How many new configurations, up to `wanted`, fit into the budget beside `reserve` repeats.
    std::size_t affordable(std::size_t wanted, double reserve) const;
    bool stopped() const { return m_stop.stop_requested(); }
    double seconds() const { return m_earlierSeconds + m_clock.seconds(); }

    /// The wall time that a good configuration's repeat is expected to take, and a new one with its build and check.
    double repeatMs() const;
    double freshMs() const;
    /// How many launches of that cost a round trip is worth. 0 where the device is not remote.
    double launchesInRoundTrip(double eachMs) const;
    /// How many launches of that cost make a batch that hides the round trip and still fits the time left.
    std::size_t batchSize(double eachMs, std::size_t least, std::size_t most) const;

    /// What the search still means to do, for the progress reports.
    void expect(const Work& work) { m_expected = work; }
    Run finish(Result result);

private:
    std::size_t launchBatch(const std::vector<Configuration>& configurations, Phase phase, std::size_t checked);
    void record(const Measurement& measurement, bool resumed);
    void reportProgress();

    Run m_run;
    Executor& m_executor;
    RunObserver& m_observer;
    std::stop_token m_stop;
    ExecutorTraits m_traits;
    Stopwatch m_clock;
    double m_earlierSeconds = 0;
    double m_allowance = HUGE_VAL;
    std::optional<std::size_t> m_reference;
    bool m_executorHasReference = false;
    std::optional<Estimates> m_estimates;
    std::array<std::uint64_t, 5> m_phaseLaunches{};
    std::uint64_t m_failures = 0;
    double m_fastestMs = 0;
    double m_freshMs = 0;  ///< summed over the first launches but the origin's
    double m_repeatMs = 0; ///< what repeats took beyond the device's time, summed
    Work m_expected;
    double m_fraction = 0;
};

} // namespace ndtune
