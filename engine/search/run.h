#pragma once

#include "engine/search/executor.h"
#include "engine/search/runinfo.h"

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
    /// Where the problem ties the local size to parameters: the size that each configuration launches. Journals do not
    /// keep it.
    std::map<Configuration, Size3> tiedSizes;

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
