#include "engine/search/pairs.h"

#include "engine/search/random.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// So many outliers in a row are too rare to plan for.
constexpr std::size_t pairsAgainstLargeGain = 8;

/// The times of neighbouring launches: the baseline's and the challenger's.
struct Pairs {
    std::vector<double> baselineMs;
    std::vector<double> challengerMs;
};

/// The pairs of the latest confirmation. They are read from the run, so that a resumed search finds them too.
Pairs pairsOf(const Run& run, const Trial& baseline, const Trial& challenger)
{
    std::uint32_t start = 0;
    for (const Trial& trial : run.trials()) {
        for (const Sample& sample : trial.samples) {
            if (sample.phase == Phase::Explore || sample.phase == Phase::Refine)
                start = std::max(start, sample.launch);
        }
    }
    const auto counts = [start](const Sample& sample) {
        return sample.phase == Phase::Confirm && sample.launch > start;
    };
    Pairs pairs;
    auto partner = baseline.samples.begin();
    for (const Sample& sample : challenger.samples) {
        if (!counts(sample))
            continue;
        while (partner != baseline.samples.end() && (!counts(*partner) || partner->launch + 1 < sample.launch))
            ++partner;
        if (partner != baseline.samples.end() && partner->launch <= sample.launch + 1) {
            pairs.baselineMs.push_back((partner++)->ms);
            pairs.challengerMs.push_back(sample.ms);
        }
    }
    return pairs;
}

/// An even number, or all that are left. Most comparisons end at their first look, so the first batch is the smallest.
std::size_t pairsToHideRoundTrip(const BudgetedExecutor& device, std::size_t taken, std::size_t left)
{
    const double trip = device.launchesInRoundTrip(device.repeatMs());
    const double wanted = taken == 0 ? trip / 2 : std::max(trip, static_cast<double>(taken));
    if (trip == 0)
        return 0;
    // A few left over would cost a round trip of their own.
    return static_cast<double>(left) <= wanted + trip / 2 ? left : static_cast<std::size_t>(wanted) / 2 * 2;
}

std::vector<double> logTimes(const Trial& trial)
{
    std::vector<double> times = trial.timesMs();
    // The warm-up stands in where the budget could not spare the baseline a second launch.
    if (times.size() == 1 && trial.samples.size() > 1)
        times.push_back(trial.samples.front().ms);
    for (double& time : times)
        time = std::log(time);
    return times;
}

/// A few pairs cannot show their own scatter and outliers, so every launch of the two helps to judge those.
PairedTest testOf(BudgetedExecutor& device, const Trial& baseline, const Trial& challenger, const Pairs& pairs,
                  std::size_t most)
{
    std::vector<std::vector<double>> groups{logTimes(baseline), logTimes(challenger)};
    for (const LogTimeEstimate& time : device.estimates().working) {
        const Trial& other = device.trial(time.trial);
        if (&other != &baseline && &other != &challenger && other.samples.size() > 1 &&
            time.value < groups[0].back() + competingSpan)
            groups.push_back(logTimes(other));
    }
    const double distance = outlierDistance(groups);
    const double baselineLimit = std::exp(lowerMedian(groups[0]) + distance);
    const double challengerLimit = std::exp(lowerMedian(groups[1]) + distance);
    std::vector<bool> disturbed;
    for (std::size_t pair = 0; pair < pairs.baselineMs.size(); ++pair)
        disturbed.push_back((pairs.baselineMs[pair] > baselineLimit) != (pairs.challengerMs[pair] > challengerLimit));
    // A single pair cannot be left out, so its outlier counts as noise. A gain may be large enough to show all the
    // same.
    const bool keepsOutlier = disturbed == std::vector{true};
    PairedTest test(keepsOutlier ? pooledNoise(std::span(groups).first(2), HUGE_VAL) : pooledNoise(groups, distance),
                    most);
    for (std::size_t pair = 0; pair < disturbed.size(); ++pair)
        test.add(pairs.baselineMs[pair], pairs.challengerMs[pair], disturbed[pair] && !keepsOutlier);
    return test;
}

/// Launches that the challenger's checks need are not spent on the baseline. One pair is tried whatever it costs.
std::size_t affordablePairs(BudgetedExecutor& device, const Configuration& challenger, std::size_t taken)
{
    const double checks = device.missingChecks(challenger, plannedChecks(device));
    double pairs = std::min(maxPairs(device) - static_cast<double>(taken), std::floor(device.launchesLeft() / 2));
    while (pairs > 1 && !device.affords({.repeats = std::max(pairs, checks), .baselines = pairs}))
        --pairs;
    return static_cast<std::size_t>(std::max(pairs, 0.0));
}

/// Each goes first once in every two pairs, which cancels a steady drift and any effect of the order. A single pair
/// ends with the baseline, the slower of the two, since the last launch only has to begin within a time budget.
std::vector<Configuration> interleaved(const Configuration& baseline, const Configuration& challenger,
                                       std::size_t pairs, Random& random)
{
    std::vector<Configuration> batch;
    bool baselineFirst = false;
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        baselineFirst = pair % 2 == 0 ? pairs > 1 && random.below(2) == 0 : !baselineFirst;
        batch.push_back(baselineFirst ? baseline : challenger);
        batch.push_back(baselineFirst ? challenger : baseline);
    }
    return batch;
}

} // namespace

std::optional<PairedComparison> compareInPairs(BudgetedExecutor& device, const Configuration& baseline,
                                               const Configuration& challenger, const ExpectedGain& expected)
{
    Random random(device.info().seed ^ device.run().launches());
    const auto readPairs = [&] { return pairsOf(device.run(), *device.find(baseline), *device.find(challenger)); };
    Pairs pairs = readPairs();
    const std::size_t most = pairs.baselineMs.size() + affordablePairs(device, challenger, pairs.baselineMs.size());
    for (bool last = false;; pairs = readPairs()) {
        const std::size_t taken = pairs.baselineMs.size();
        const PairedTest test = testOf(device, *device.find(baseline), *device.find(challenger), pairs, most);
        const auto decision = test.decide(last);
        // A large gain that the first few pairs do not show may be hidden by a run of outliers.
        const bool looksAgain = decision == PairedTest::Decision::NoGain && expected.value > largeGain && !last &&
                                taken < std::min(most, pairsAgainstLargeGain);
        if (decision != PairedTest::Decision::Open && !looksAgain)
            return PairedComparison{.faster = decision == PairedTest::Decision::Faster,
                                    .stopped = (last || most == 0) && device.stopped(),
                                    .pairs = taken,
                                    .gain = test.gain(),
                                    .baselineMs = median(pairs.baselineMs)};

        const std::size_t left = most - taken;
        const std::size_t count =
            std::min(left, std::max(test.pairsToNextLook(), pairsToHideRoundTrip(device, taken, left)));
        const double likely = static_cast<double>(count + left) / 2;
        device.expect({.repeats = likely, .baselines = likely});
        std::vector<Configuration> batch = interleaved(baseline, challenger, count, random);
        // A likely winner's further checks go along, and save a round trip.
        if (device.isRemote() && taken == 0 && expected.value > largeGain) {
            const double missing = device.missingChecks(challenger, wantedChecks(device) - static_cast<double>(count));
            batch.resize(batch.size() + static_cast<std::size_t>(missing), challenger);
        }
        last = !device.launch(batch, Phase::Confirm);
        if (device.find(challenger)->status != Status::Ok || device.find(baseline)->status != Status::Ok)
            return std::nullopt;
    }
}

std::optional<std::size_t> challengerUnderTest(const Run& run, const Configuration& baseline)
{
    const Sample* latest = nullptr;
    std::optional<std::size_t> challenger;
    const auto& trials = run.trials();
    for (std::size_t index = 0; index < trials.size(); ++index) {
        for (const Sample& sample : trials[index].samples) {
            const bool counts = sample.phase != Phase::WarmUp && sample.phase != Phase::Manual &&
                                trials[index].configuration != baseline;
            if (counts && (latest == nullptr || sample.launch > latest->launch)) {
                latest = &sample;
                challenger = index;
            }
        }
    }
    return latest != nullptr && latest->phase == Phase::Confirm && trials[*challenger].verified ? challenger
                                                                                                : std::nullopt;
}

} // namespace ndtune
