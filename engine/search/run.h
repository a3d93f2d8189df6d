#pragma once

#include "engine/search/executor.h"
#include "engine/search/runinfo.h"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// Why a launch was made. A warm-up's time is kept but enters no estimate.
enum class Phase { WarmUp, Explore, Refine, Confirm, Manual };

/// One launch and what it gave: the unit of the journal and of live updates.
struct Measurement {
    Configuration configuration;
    Phase phase = Phase::Explore;
    Outcome outcome;
    double atSeconds = 0; ///< since the search began
};

struct Sample {
    double ms = 0;
    std::uint32_t launch = 0; ///< its place among the run's launches, from 0
    Phase phase = Phase::Explore;
    double atSeconds = 0;
    std::vector<double> stageMs; ///< as in Outcome
};

/// All that is known of one configuration. Its first failure stands.
struct Trial {
    Configuration configuration;
    Status status = Status::Ok;
    std::string detail;
    bool verified = false; ///< a launch was checked and none failed
    std::vector<Sample> samples;

    /// The samples that count: warm-ups only where there is nothing else.
    std::vector<double> timesMs() const;
    /// 0 without samples.
    double medianMs() const;
};

enum class Verdict { Faster, NoGain, FromTable, Failed };

/// "faster", "no_gain", "from_table", "failed".
std::string toString(Verdict verdict);
std::optional<Verdict> parseVerdict(std::string_view text);

struct Result {
    Verdict verdict = Verdict::Failed;
    Configuration best;              ///< the baseline unless the verdict is Faster
    Configuration baseline;          ///< the one in effect: the origin, where the table's row failed
    std::vector<StageLaunch> stages; ///< Executor::stages of `best`
    double bestMs = 0;
    double baselineMs = 0;
    double speedup = 1;
    std::array<double, 2> speedupInterval{1, 1}; ///< 95%
    std::vector<Configuration> ties;             ///< those that cannot be told from `best`
    std::vector<std::string> warnings;
    std::string failure;  ///< with Failed: the cause, and what to do about it
    bool stopped = false; ///< ended by a stop request, so a journal resumes it
    double seconds = 0;
};

/// Wall time outside the timed spans, summed over a run.
struct Overheads {
    double buildMs = 0;
    double firstLaunchMs = 0;
    double transferMs = 0;
    double checkMs = 0;
};

/// One search: live, reopened from a journal, or read from another tuner's file. Adding the same measurements in the
/// same order gives the same run.
class Run {
public:
    RunInfo info;
    std::optional<Result> result; ///< absent while it runs, or where it was cut off

    /// Returns the trial's place in `trials()`. A time that is not finite and positive makes a launch error.
    std::size_t add(const Measurement& measurement);

    /// In the order of their first launch.
    const std::vector<Trial>& trials() const { return m_trials; }
    std::optional<std::size_t> find(const Configuration& configuration) const;
    std::uint64_t launches() const { return m_launches; }
    const Overheads& overheads() const { return m_overheads; }

private:
    std::vector<Trial> m_trials;
    std::map<Configuration, std::size_t> m_places;
    std::uint64_t m_launches = 0;
    Overheads m_overheads;
};

} // namespace ndtune
