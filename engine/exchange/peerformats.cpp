#include "engine/exchange/peerformats.h"

#include <algorithm>
#include <numeric>

namespace ndtune {

std::vector<Axis> axesOf(const Run& run)
{
    std::vector<std::string> order;
    for (const Axis& axis : run.info.space->axes())
        order.push_back(axis.name);
    std::vector<Configuration> tried;
    for (const Trial& trial : run.trials())
        tried.push_back(trial.configuration);

    std::vector<Axis> axes = Space::of(tried, order).axes();
    for (Axis& axis : axes) {
        const auto known = std::ranges::find(run.info.space->axes(), axis.name, &Axis::name);
        if (known == run.info.space->axes().end())
            continue;
        // The baseline need not lie in the space, so neither list holds the other.
        axis.values.insert(axis.values.end(), known->values.begin(), known->values.end());
        std::ranges::sort(axis.values, {}, [](const Value& value) { return std::pair(toNumber(value), value); });
        axis.values.erase(std::unique(axis.values.begin(), axis.values.end()), axis.values.end());
    }
    return axes;
}

double meanMs(const Trial& trial)
{
    const auto times = trial.timesMs();
    return times.empty() ? 0 : std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
}

} // namespace ndtune
