#include "engine/search/estimates.h"

#include "engine/search/groupcosts.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// With fewer degrees of freedom than this, the slower trials' noise is used too.
constexpr double fewestDegrees = 3;
/// The usual rate of outliers counts as much as this many repeats. A rate needs more of them than a deviation does.
constexpr double usualRateDegrees = 10;
/// Outliers that pass for ordinary samples widen an estimate by about this much for each unit of their rate.
constexpr double widenedByOutliers = 4;

bool counts(const Sample& sample, bool withConfirmation)
{
    return sample.phase != Phase::WarmUp && (withConfirmation || sample.phase != Phase::Confirm);
}

Series seriesOf(const Trial& trial, bool withConfirmation)
{
    Series series;
    const auto add = [&series](const Sample& sample) {
        series.values.push_back(std::log(sample.ms));
        series.moments.push_back(sample.launch);
    };
    for (const Sample& sample : trial.samples) {
        if (counts(sample, withConfirmation))
            add(sample);
    }
    if (series.values.empty())
        add(trial.samples.front());
    return series;
}

/// What to plan with until the noise is known. A GPU's launches jitter by some fraction of a microsecond whatever their
/// length, and a CPU is shared with everything else that runs.
Noise usualNoise(const DeviceInfo& device, double ms)
{
    constexpr double jitterMs = 0.0002;
    constexpr double mostJitter = 0.1;
    constexpr Noise onCpu{.deviation = 0.05, .degrees = 2, .outlierRate = 0.15};
    constexpr Noise onGpu{.deviation = 0.007, .degrees = 2};
    Noise noise = isCpu(device) ? onCpu : onGpu;
    noise.deviation += std::min(jitterMs / ms, mostJitter);
    return noise;
}

Noise noiseAmongFastest(const std::vector<Series>& series, double fastest)
{
    Noise noise;
    for (const double span : {competingSpan, HUGE_VAL}) {
        std::vector<std::vector<double>> groups;
        for (const Series& each : series) {
            if (each.values.size() > 1 && std::ranges::min(each.values) - fastest <= span)
                groups.push_back(each.values);
        }
        noise = pooledNoise(groups);
        if (noise.degrees >= fewestDegrees)
            break;
    }
    return noise;
}

Drift driftOf(const Run& run, bool withConfirmation)
{
    std::vector<Series> series;
    for (const Trial& trial : run.trials()) {
        if (trial.samples.size() < 3)
            continue;
        Series& each = series.emplace_back();
        // The first sample is a warm-up, or a lucky one that got the trial repeated.
        for (const Sample& sample : std::span(trial.samples).subspan(1)) {
            if (counts(sample, withConfirmation)) {
                each.values.push_back(std::log(sample.ms));
                each.moments.push_back(sample.launch);
            }
        }
    }
    return {series, static_cast<double>(run.launches())};
}

} // namespace

const LogTimeEstimate* Estimates::of(std::size_t trial) const
{
    const auto found = std::ranges::find(working, trial, &LogTimeEstimate::trial);
    return found == working.end() ? nullptr : &*found;
}

Estimates estimate(const Run& run, bool exact, bool withConfirmation)
{
    Estimates estimates;
    std::vector<Series> series;
    for (std::size_t index = 0; index < run.trials().size(); ++index) {
        if (run.trials()[index].status == Status::Ok) {
            estimates.working.push_back({.trial = index});
            series.push_back(seriesOf(run.trials()[index], withConfirmation));
        }
    }
    if (series.empty())
        return estimates;

    if (!exact) {
        estimates.drift = driftOf(run, withConfirmation);
        for (auto& [values, moments] : series) {
            for (std::size_t sample = 0; sample < values.size(); ++sample)
                values[sample] -= estimates.drift.at(moments[sample]);
        }
        double fastest = HUGE_VAL;
        for (const Series& each : series)
            fastest = std::min(fastest, std::ranges::min(each.values));
        const Noise seen = estimates.noise = noiseAmongFastest(series, fastest);
        const Noise usual = usualNoise(run.info.device, std::exp(fastest));
        estimates.deviation = std::sqrt(std::lerp(usual.deviation * usual.deviation, seen.deviation * seen.deviation,
                                                  seen.degrees / (seen.degrees + usual.degrees)));
        estimates.outlierRate =
            std::lerp(usual.outlierRate, seen.outlierRate, seen.degrees / (seen.degrees + usualRateDegrees));
    }
    for (std::size_t index = 0; index < series.size(); ++index)
        estimates.working[index].value = typicalValue(series[index].values, estimates.deviation);

    // A trial that looks slow may only have been held up. The leader cannot have been.
    const double best = std::ranges::min(estimates.working, {}, &LogTimeEstimate::value).value;
    for (std::size_t index = 0; index < series.size(); ++index) {
        LogTimeEstimate& time = estimates.working[index];
        const auto count = static_cast<double>(series[index].values.size());
        const double gap = time.value - best;
        const double heldUp =
            gap < largestDisturbance ? std::pow(estimates.outlierRate, (count + 1) / 2) * gap * gap : 0;
        time.variance =
            estimates.deviation * estimates.deviation * (1 + widenedByOutliers * estimates.outlierRate) / count +
            heldUp;
    }
    std::ranges::stable_sort(estimates.working, {}, &LogTimeEstimate::value);
    return estimates;
}

} // namespace ndtune
