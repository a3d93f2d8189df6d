#include "engine/capture/comparedtime.h"

#include "engine/measure/distributions.h"
#include "engine/measure/statistics.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace ndtune {

namespace {

/// The geometric mean with its 95% interval. Timing noise is relative, so logarithms suit Student's t best.
std::pair<double, std::array<double, 2>> estimate(std::vector<double> values)
{
    for (double& value : values)
        value = std::log(value);
    const double centre = mean(values);
    const auto count = static_cast<double>(values.size());
    double squares = 0;
    for (const double value : values)
        squares += (value - centre) * (value - centre);
    const double margin = studentLimit(0.025, count - 1) * std::sqrt(squares / (count - 1) / count);
    return {std::exp(centre), {std::exp(centre - margin), std::exp(centre + margin)}};
}

} // namespace

ComparedTime compareTimes(std::vector<double> withoutMs, std::vector<double> withMs, bool tableChangedLaunches)
{
    const std::size_t pairs = std::min(withoutMs.size(), withMs.size());
    withoutMs.resize(pairs);
    withMs.resize(pairs);
    ComparedTime time{.withoutMs = withoutMs, .withMs = withMs};
    if (pairs < 2 || std::ranges::min(withoutMs) <= 0 || std::ranges::min(withMs) <= 0)
        return time;

    std::vector<double> ratios;
    for (std::size_t pair = 0; pair < pairs; ++pair)
        ratios.push_back(withoutMs[pair] / withMs[pair]);
    std::tie(time.withoutMeanMs, time.withoutInterval) = estimate(withoutMs);
    std::tie(time.withMeanMs, time.withInterval) = estimate(withMs);
    std::tie(time.speedup, time.speedupInterval) = estimate(ratios);
    time.verdict = !tableChangedLaunches         ? TimeVerdict::NoGain
                   : time.speedupInterval[0] > 1 ? TimeVerdict::Faster
                   : time.speedupInterval[1] < 1 ? TimeVerdict::Slower
                                                 : TimeVerdict::NoGain;
    return time;
}

bool showsGain(const ComparedTime& time)
{
    constexpr double leastSpeedup = 1.01;
    constexpr double level = 0.02;
    if (time.verdict != TimeVerdict::NoGain || time.speedup < leastSpeedup)
        return time.verdict == TimeVerdict::Faster;
    // Mann and Whitney's test, by its normal approximation.
    double wins = 0;
    for (const double ms : time.withoutMs)
        wins += static_cast<double>(std::ranges::count_if(time.withMs, [&](double with) { return with < ms; }));
    const auto runs = static_cast<double>(time.withMs.size());
    return normalShare((runs * runs / 2 + 0.5 - wins) / (runs * std::sqrt((2 * runs + 1) / 12))) < level;
}

} // namespace ndtune
