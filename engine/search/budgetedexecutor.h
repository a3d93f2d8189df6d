#pragma once

#include "engine/search/estimates.h"
#include "engine/search/search.h"

#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace ndtune {

/// Launches in one call of the executor. Larger batches save little, and delay a reaction to their results.
inline constexpr std::size_t usualBatch = 64;
inline constexpr std::size_t largestBatch = 256;

/// A pipe to a runner on the same machine is quicker than this.
inline constexpr double localRoundTripMs = 2;

/// A number of launches, by what they cost.
struct Work {
    double fresh = 0;     ///< first launches of new configurations
    double repeats = 0;   ///< of good configurations
    double baselines = 0; ///< repeats of the baseline, which may be far slower

    double launches() const { return fresh + repeats + baselines; }
    Work operator+(const Work& more) const
    {
        return {fresh + more.fresh, repeats + more.repeats, baselines + more.baselines};
    }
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

    /// Launches as many as the budget allows, in one batch, and says whether that was all of them. Every launch is
    /// checked, but for repeats while exploring. The run's first is a warm-up.
    bool launch(const std::vector<Configuration>& configurations, Phase phase, bool checkRepeats = false);
    /// How many checked launches the configuration is short of `wanted`.
    double missingChecks(const Configuration& configuration, double wanted) const;

    // The executor's analyses of the kernel. They launch nothing, and their time does not count against the budget.
    std::optional<Inconclusive> assessBaseline(const Configuration& baseline);
    /// Whether the configuration may win. If not, its trial has failed.
    bool vet(const Configuration& configuration);
    std::size_t vetoes() const { return m_vetoes; }

    /// Whether the launches are replayed from a recorded space.
    bool isRecorded() const { return m_recorded; }
    /// Whether a round trip costs enough to plan around.
    bool isRemote() const { return m_traits.roundTripMs > localRoundTripMs; }

    /// A budget of the search's own choosing, beside the user's.
    void allowLaunches(double launches) { m_allowance = launches; }
    /// About how many launches the whole search will have had when the first of its budgets runs out.
    double plannedLaunches() const;

    // Without a budget these are infinite. After a stop request nothing is left.
    double launchesLeft() const;
    double configurationsLeft() const;
    double millisecondsLeft() const;
    /// Whether the budget has room for this, as far as its cost can be foreseen.
    bool affords(const Work& work) const;
    /// How many new configurations, up to `wanted`, fit into the budget beside `reserve`.
    std::size_t affordable(std::size_t wanted, const Work& reserve) const;
    bool stopped() const { return m_stop.stop_requested(); }
    double seconds() const { return m_clockOffset + m_clock(); }

    /// The wall time that a good configuration's repeat is expected to take, and a new one with its build and check.
    double repeatMs() const;
    double freshMs() const;
    double costMs(const Work& work) const;
    /// The shortest device time so far.
    double fastestMs() const { return m_fastestMs; }
    /// The shortest time that the device's timer can report.
    double tickMs() const;
    /// How many launches of that cost a round trip is worth. 0 where the device is not remote.
    double launchesInRoundTrip(double eachMs) const;
    /// How many launches of that cost make a batch that hides the round trip and still fits the time left.
    std::size_t batchSize(double eachMs, std::size_t least, std::size_t most) const;

    /// What the search still means to do, for the progress reports.
    void expect(const Work& work) { m_expected = work; }
    Run finish(Result result);

private:
    std::size_t launchBatch(const std::vector<Configuration>& configurations, Phase phase, bool checkRepeats);
    void refuseZeroTime(Outcome& outcome) const;
    void record(const Measurement& measurement, bool resumed);
    void reportProgress();

    Run m_run;
    Executor& m_executor;
    RunObserver& m_observer;
    std::stop_token m_stop;
    ExecutorTraits m_traits;
    bool m_recorded;
    std::function<double()> m_clock;
    double m_clockOffset = 0;
    double m_analysisSeconds = 0;
    double m_allowance = HUGE_VAL;
    std::optional<std::size_t> m_reference;
    bool m_executorHasReference = false;
    std::optional<Estimates> m_estimates;
    std::array<std::uint64_t, static_cast<std::size_t>(Phase::Manual) + 1> m_phaseLaunches{};
    std::vector<std::uint32_t> m_checks; ///< for each trial
    std::uint64_t m_failures = 0;
    std::size_t m_vetoes = 0;
    double m_fastestMs = 0;
    double m_freshMs = 0;  ///< summed over the first launches but the origin's
    double m_repeatMs = 0; ///< what repeats took beyond the device's time, summed
    Work m_expected;
    double m_fraction = 0;
};

} // namespace ndtune
