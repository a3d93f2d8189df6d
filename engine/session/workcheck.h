#pragma once

#include "engine/session/unitanalysis.h"

#include <functional>

namespace ndtune {

/// Makes a probe's launches with the baseline, and gives its counts. Zeros where they fail.
using Prober = std::function<std::vector<std::uint64_t>(Probe, const std::vector<std::uint64_t>& memory)>;

/// Whether the baseline's output can show a mistake.
struct WorkAssessment {
    std::optional<Inconclusive> objection; ///< NoWork or NotFinite
    bool isUnchecked = false;              ///< all that it writes has check = false
    /// By memory: how many values it overwrites with what was there, where it changes too few others. Comparing the
    /// output would not show that a candidate skips these.
    std::map<std::uint64_t, std::uint64_t> overwrites;
    std::vector<std::string> warnings;
};

/// With `hasRealArguments`, as for a captured launch, any amount of output counts as work. Throws Stopped.
WorkAssessment assessWork(UnitAnalysis& analysis, const Configuration& baseline, const LaunchSurvey& survey,
                          bool hasRealArguments, const Prober& probe);

} // namespace ndtune
