#pragma once

#include "engine/search/executor.h"
#include "engine/search/observer.h"
#include "engine/search/run.h"

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

namespace ndtune {

struct SearchRequest {
    RunInfo info;
    /// Worth trying early, such as the table's rows for this kernel at other sizes. Those outside the space are
    /// ignored.
    std::vector<Configuration> hints;
    /// Each is launched before the search chooses its own, as far as the budget reaches.
    std::vector<Configuration> required;
    /// What an interrupted search had measured. It counts against the budget and is not repeated.
    std::vector<Measurement> resumed;
    /// Optional: a configuration's predicted time, in any unit, or nothing where it has no prediction. The search
    /// starts from it and learns how far to trust it. It is called for thousands of configurations, so it must be
    /// quick.
    std::function<std::optional<double>(const Configuration&)> model;
    /// The executor replays a recorded space, so checking a configuration again cannot show anything new.
    bool recorded = false;
    /// Seconds from any start. A simulation may give its own; the default is the wall clock.
    std::function<double()> clock;
};

/// Searches `info.space` in `info.mode` and confirms the winner against the baseline. The run always has a result.
/// An Error from the executor or the observer passes through, after every finished measurement was reported.
Run search(const SearchRequest& request, Executor& executor, RunObserver& observer, const std::stop_token& stop);

/// About how many launches the search will make, for an estimate of its time before it starts.
std::uint64_t expectedLaunches(const RunInfo& info);

} // namespace ndtune
