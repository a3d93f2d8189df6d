#pragma once

#include "engine/search/run.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// The one configuration that does best over several searches: the least geometric mean of their times.
struct CommonSize {
    /// What the choice costs one search. The times are fresh and interleaved.
    struct Cost {
        std::string key;
        double ms = 0;
        Configuration ownBest;
        double ownBestMs = 0;
        double baselineMs = 0;

        double slowdown() const { return ms / ownBestMs; }
    };

    std::string stage;                 ///< empty unless the targets are pipelines tuned stage by stage
    std::optional<Configuration> best; ///< absent where nothing is legal and correct in every search
    std::vector<Cost> costs;

    double meanSlowdown() const;
};

/// Session::measure: that many checked, interleaved samples of each configuration.
using Measurer =
    std::function<std::vector<Measurement>(const RunInfo&, const std::vector<Configuration>&, unsigned samples)>;

/// One choice for all the runs, or one for each stage of pipelines tuned stage by stage. Runs that failed, or whose
/// output proves nothing, are left out.
std::vector<CommonSize> chooseCommonSizes(const std::vector<Run>& runs, const Measurer& measure);

} // namespace ndtune
