#pragma once

#include "engine/qt/noslots.h"
#include "engine/search/run.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ndtune {

/// The summary of one trial's samples, in milliseconds.
struct TrialTimes {
    std::size_t count = 0;
    double min = 0;
    double median = 0;
    double max = 0;
    /// The median's 95% interval from the order of the samples. With fewer than nine it is their range.
    double low = 0;
    double high = 0;
    double noise = 0; ///< the median absolute deviation, as a part of the median
};

TrialTimes summariseTimes(std::vector<double> timesMs);

/// A run with what the views ask of it on every redraw, kept up to date as measurements arrive.
class RunIndex {
public:
    explicit RunIndex(Run run = {});

    void add(std::span<const Measurement> batch);
    /// From here on, the winner's and the baseline's medians are the result's, so that each has one time everywhere.
    void finish(const Result& result);
    /// The problem that the run was made with, for a run that was read from a file.
    void setProblem(std::shared_ptr<const Problem> problem) { m_run.info.target.problem = std::move(problem); }

    const Run& run() const { return m_run; }
    const RunInfo& info() const { return m_run.info; }
    std::size_t size() const { return m_times.size(); }
    const Trial& trial(std::size_t place) const { return m_run.trials()[place]; }
    const TrialTimes& times(std::size_t place) const { return m_times[place]; }
    /// Whether the trial has a time and has not failed.
    bool works(std::size_t place) const { return m_workingMs[place] > 0; }
    /// The median of a trial that works, and else 0.
    double workingMs(std::size_t place) const { return m_workingMs[place]; }
    double workingMs(const Configuration& configuration) const;

    /// Those of the kernel as it was written.
    std::size_t plainTrials() const { return static_cast<std::size_t>(std::ranges::count(m_isRewritten, false)); }
    std::size_t failures() const { return static_cast<std::size_t>(std::ranges::count(m_workingMs, 0.0)); }
    /// The trial with the smallest median.
    std::optional<std::size_t> fastest() const { return m_fastest; }
    /// The smallest median of the kernel as it was written, or 1 where nothing works.
    double fastestMs() const { return m_fastestPlain ? m_workingMs[*m_fastestPlain] : 1; }
    /// The result's choice, or without a result the fastest so far.
    std::optional<std::size_t> winner() const;
    bool isTie(std::size_t place) const { return place < m_isTie.size() && m_isTie[place]; }
    std::span<const std::size_t> ties() const { return m_ties; }

    const Configuration& baseline() const;
    /// Against the baseline: the confirmed figure for a winner, else the ratio of medians. 0 where either has no time.
    double speedup(std::size_t place) const;
    bool hasChosenBaseline() const { return m_chosenBaseline.has_value(); }
    void chooseBaseline(std::optional<Configuration> baseline) { m_chosenBaseline = std::move(baseline); }

    /// The space's axes, widened by the values of the baseline and of trials outside it.
    const std::vector<Axis>& axes() const { return m_axes; }
    /// Changes whenever the axes do.
    unsigned axesRevision() const { return m_axesRevision; }
    static constexpr int absent = -1;
    /// The place of a value on an axis, or `absent`. A rewritten kernel has its own local sizes, and is on no axis.
    int coordinate(std::size_t trial, std::size_t axis) const { return m_coordinates[trial * m_axes.size() + axis]; }
    int coordinate(const Configuration& configuration, std::size_t axis) const;

private:
    void summarise(std::size_t place);
    void findFastest();
    void considerFastest(std::size_t place);
    void placeNewTrials();
    void widenAxes(const std::vector<const Configuration*>& configurations);

    Run m_run;
    std::vector<TrialTimes> m_times;
    std::vector<double> m_workingMs;
    std::optional<std::size_t> m_fastest;
    std::optional<std::size_t> m_fastestPlain;
    std::vector<bool> m_isRewritten;
    std::vector<std::size_t> m_ties;
    std::vector<bool> m_isTie;
    std::optional<Configuration> m_chosenBaseline;
    std::vector<Axis> m_axes;
    std::vector<std::map<Value, int>> m_places; ///< of each value, by axis
    std::vector<int> m_coordinates;
    std::size_t m_placed = 0;
    unsigned m_axesRevision = 0;
};

/// The places of the keys in their order. Infinite keys come last either way, and equal ones keep their order.
std::vector<std::size_t> sortedPlaces(const std::vector<double>& keys, bool descending);

/// Whether there is a choice on the axis, apart from the 0 of the driver's choice.
bool varies(const Axis& axis);

/// Gives the configuration that value on the axis of that name.
void setValueOn(Configuration& configuration, const std::string& axisName, const Value& value);

} // namespace ndtune
