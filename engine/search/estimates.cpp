#include "engine/search/estimates.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr double usualDeviation = 0.03;
/// Slower trials have less relative noise than the ones that compete.
constexpr double competingSpan = 0.7;

/// A confirmation's samples are left out, so that the test and what chose the challenger stay independent.
Series seriesOf(const Trial& trial)
{
    Series series;
    const auto add = [&series](const Sample& sample) {
        series.values.push_back(std::log(sample.ms));
        series.moments.push_back(sample.launch);
    };
    for (const Sample& sample : trial.samples) {
        if (sample.phase != Phase::WarmUp && sample.phase != Phase::Confirm)
            add(sample);
    }
    if (series.values.empty())
        add(trial.samples.front());
    return series;
}

Noise noiseAmongFastest(const std::vector<Series>& series)
{
    double fastest = HUGE_VAL;
    for (const Series& each : series)
        fastest = std::min(fastest, std::ranges::min(each.values));
    Noise noise;
    for (const double span : {competingSpan, HUGE_VAL}) {
        std::vector<std::vector<double>> groups;
        for (const Series& each : series) {
            if (each.values.size() > 1 && std::ranges::min(each.values) - fastest <= span)
                groups.push_back(each.values);
        }
        noise = pooledNoise(groups);
        if (noise.degrees >= 3)
            break;
    }
    return noise;
}

} // namespace

const Belief* Estimates::of(std::size_t trial) const
{
    const auto found = std::ranges::find(working, trial, &Belief::trial);
    return found == working.end() ? nullptr : &*found;
}

Estimates estimate(const Run& run, bool exact)
{
    Estimates estimates;
    std::vector<Series> series;
    for (std::size_t index = 0; index < run.trials().size(); ++index) {
        if (run.trials()[index].status == Status::Ok) {
            estimates.working.push_back({.trial = index});
            series.push_back(seriesOf(run.trials()[index]));
        }
    }
    if (series.empty())
        return estimates;

    Noise& noise = estimates.noise;
    if (!exact) {
        estimates.drift = Drift(series, static_cast<double>(run.launches()));
        for (auto& [values, moments] : series) {
            for (std::size_t sample = 0; sample < values.size(); ++sample)
                values[sample] -= estimates.drift.at(moments[sample]);
        }
        noise = noiseAmongFastest(series);
        const double squares = noise.degrees * noise.deviation * noise.deviation + usualDeviation * usualDeviation;
        estimates.deviation = std::sqrt(squares / (noise.degrees + 1));
    }
    for (std::size_t index = 0; index < series.size(); ++index)
        estimates.working[index].value = typicalValue(series[index].values, estimates.deviation);

    // A trial that looks slow may only have been held up. The leader cannot have been.
    const double best = std::ranges::min(estimates.working, {}, &Belief::value).value;
    for (std::size_t index = 0; index < series.size(); ++index) {
        Belief& belief = estimates.working[index];
        const auto count = static_cast<double>(series[index].values.size());
        const double gap = belief.value - best;
        const double heldUp = gap < 1.2 ? std::pow(noise.outlierRate, (count + 1) / 2) * gap * gap : 0;
        belief.variance = estimates.deviation * estimates.deviation * (1 + 4 * noise.outlierRate) / count + heldUp;
    }
    std::ranges::stable_sort(estimates.working, {}, &Belief::value);
    return estimates;
}

} // namespace ndtune
