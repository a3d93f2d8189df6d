#pragma once

#include "engine/base/stopwatch.h"
#include "engine/measure/pairedtest.h"
#include "engine/search/observer.h"
#include "engine/session/rewriteexecutor.h"

#include <list>

namespace ndtune {

/// A rewritten kernel, at the best of the local sizes that it has been timed with.
struct TimedRewrite {
    Recipe recipe;
    Configuration configuration;
    double ms = 0;
    std::string failure; ///< empty where it ran and gave the original's output
};

/// Times rewritten kernels within a budget, and adds every launch to the run that searched the original.
class RewriteTrials {
public:
    /// With the original's and the checker's own, the builds of a search stay within 30.
    static constexpr std::size_t maxBuilds = 26;

    /// `earlierSeconds` of the budget have gone. With `keepsSize`, every kernel is launched at the run's best size.
    RewriteTrials(RewriteExecutor& executor, Run& run, const Budget& budget, double earlierSeconds, bool keepsSize,
                  RunObserver& observer, const std::stop_token& stop);

    /// Builds and times those that are new, in order, as far as the budget reaches. `share` of the time and all but
    /// `reservedBuilds` may be used up. `parent` is a kernel like them. The first kernel is always tried.
    void time(const std::vector<Recipe>& recipes, const TimedRewrite& parent, double share, std::size_t reservedBuilds);
    /// Searches all legal sizes of a kernel that has been timed.
    void searchSizes(const Recipe& recipe);

    /// Null where it has not been tried. The original is the empty recipe.
    const TimedRewrite* find(const Recipe& recipe) const;
    const std::list<TimedRewrite>& all() const { return m_timed; }

    /// Fresh times, in interleaved rounds. Those of a configuration that fails are empty.
    std::vector<std::vector<double>> compare(const std::vector<Configuration>& configurations, Phase phase);
    /// What the second gains over the first.
    Gain gain(const std::vector<double>& slowerMs, const std::vector<double>& fasterMs) const;

    const std::vector<Measurement>& measurements() const { return m_measurements; }
    double seconds() const { return m_earlierSeconds + m_clock.seconds(); }

private:
    /// The phases repeat.
    void launch(const std::vector<Launch>& batch, const std::vector<Phase>& phases);
    void record(const Measurement& measurement);
    bool affords(std::size_t kernels, double share) const;
    void timeTogether(std::span<const Recipe> recipes, const TimedRewrite& parent);
    void settle(TimedRewrite& timed) const;

    RewriteExecutor& m_executor;
    Run& m_run;
    Budget m_budget;
    bool m_hasBudget; ///< from the user
    bool m_keepsSize;
    RunObserver& m_observer;
    const std::stop_token& m_stop;
    Stopwatch m_clock;
    double m_earlierSeconds;
    double m_secondsPerKernel = 0; ///< of the latest that were timed
    double m_newSizeMs = 0;        ///< what a first launch costs beyond the kernel's time, as where PoCL compiles
    std::list<TimedRewrite> m_timed;
    std::vector<Measurement> m_measurements;
};

/// The wall time that a search with rewrites may take where the user sets no limit.
double usualRewriteSeconds(const DeviceInfo& device, double kernelMs);

} // namespace ndtune
