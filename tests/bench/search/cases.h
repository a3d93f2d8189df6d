#pragma once

#include "engine/search/recordedspace.h"
#include "tests/bench/search/bench.h"

#include <cmath>
#include <map>

namespace ndtune::bench {

/// A recorded space with the true time of each row.
struct Case {
    std::shared_ptr<const RecordedSpace> recorded;
    std::map<Configuration, double> medians;
    double best = HUGE_VAL;

    double regret(const Configuration& chosen) const { return medians.at(chosen) / best; }
};

/// The same space with its axes in another order: axis `order[0]` becomes x, and so on.
Case withAxes(const Case& each, const std::array<std::size_t, 3>& order);

/// The folder's spaces that the options ask for. It says so where there is no such folder.
std::vector<Case> casesIn(const std::string& folder, const Options& options);

} // namespace ndtune::bench
