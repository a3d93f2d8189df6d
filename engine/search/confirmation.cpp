#include "engine/base/format.h"
#include "engine/search/effort.h"
#include "engine/search/random.h"
#include "engine/search/searchstate.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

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

Result unchanged(const SearchState& state)
{
    const Trial* baseline = state.device.find(state.baseline);
    const double ms = baseline != nullptr ? baseline->medianMs() : 0;
    return {
        .verdict = Verdict::NoGain, .best = state.baseline, .baseline = state.baseline, .bestMs = ms, .baselineMs = ms};
}

Result faster(const SearchState& state, const Configuration& winner, double baselineMs, const Gain& gain)
{
    return {.verdict = Verdict::Faster,
            .best = winner,
            .baseline = state.baseline,
            .bestMs = baselineMs / std::exp(gain.value),
            .baselineMs = baselineMs,
            .speedup = std::exp(gain.value),
            .speedupInterval = {std::exp(gain.low), std::exp(gain.high)}};
}

/// An even number, or all that are left. Most duels end at their first look, so the first batch is the smallest, and
/// the others double.
std::size_t pairsToHideRoundTrip(const BudgetedExecutor& device, std::size_t taken, std::size_t left)
{
    if (!device.isRemote())
        return device.batchSize(device.repeatMs(), 1, 4 * left) / 8 * 2;
    const double trip = device.launchesInRoundTrip(device.repeatMs());
    const double wanted = taken == 0 ? trip / 2 : std::max(trip, static_cast<double>(taken));
    const double affordable = std::max(0.0, device.millisecondsLeft() / device.repeatMs() / 4);
    // A few left over would cost a round trip of their own.
    if (static_cast<double>(left) <= std::min(wanted + trip / 2, affordable))
        return left;
    return static_cast<std::size_t>(std::min(wanted, affordable)) / 2 * 2;
}

/// Nothing where one of the two fails on the way.
std::optional<Result> compareInPairs(SearchState& state, const Configuration& challenger, Random& random)
{
    BudgetedExecutor& device = state.device;
    const Noise noise = device.estimates().noise;
    const auto readPairs = [&] {
        return pairsOf(device.run(), *device.find(state.baseline), *device.find(challenger));
    };
    Pairs pairs = readPairs();
    const double most = std::min(maxPairs(device),
                                 static_cast<double>(pairs.baselineMs.size()) + std::floor(device.launchesLeft() / 2));
    for (bool last = false;; pairs = readPairs()) {
        PairedTest test(noise, static_cast<std::size_t>(most));
        for (std::size_t pair = 0; pair < pairs.baselineMs.size(); ++pair)
            test.add(pairs.baselineMs[pair], pairs.challengerMs[pair]);
        const auto decision = test.decide(last);
        if (decision == PairedTest::Decision::Faster && !(last && device.stopped()))
            return faster(state, challenger, median(pairs.baselineMs), test.gain());
        if (decision != PairedTest::Decision::Open) {
            Result result = unchanged(state);
            result.stopped = (last || most == 0) && device.stopped();
            // The interval shows how much of a gain may have gone unseen.
            if (test.pairs() >= 2)
                result.speedupInterval = {std::exp(std::min(test.gain().low, 0.0)),
                                          std::exp(std::max(test.gain().high, 0.0))};
            if (test.pairs() < 2 || result.stopped)
                state.warn(formatText("{} before {} could be confirmed against the baseline",
                                      device.stopped() ? "the search was stopped" : "the budget ran out",
                                      toString(challenger)));
            return result;
        }

        const auto left = static_cast<std::size_t>(most) - test.pairs();
        const std::size_t count =
            std::min(left, std::max(test.pairsToNextLook(), pairsToHideRoundTrip(device, test.pairs(), left)));
        device.expect({0, static_cast<double>(count + left)});
        // Each goes first once in every two pairs, which cancels a steady drift and any effect of the order.
        std::vector<Configuration> batch;
        for (bool baselineFirst = false; batch.size() < 2 * count;) {
            baselineFirst = batch.size() % 4 == 0 ? random.below(2) == 0 : !baselineFirst;
            batch.push_back(baselineFirst ? state.baseline : challenger);
            batch.push_back(baselineFirst ? challenger : state.baseline);
        }
        // The first pair is checked, since a race need not show every time.
        last = !device.launch(batch, Phase::Confirm, test.pairs() == 0 ? 2 : 0);
        if (device.find(challenger)->status != Status::Ok || device.find(state.baseline)->status != Status::Ok)
            return std::nullopt;
    }
}

} // namespace

std::optional<std::size_t> challengerUnderTest(const SearchState& state)
{
    const Sample* latest = nullptr;
    std::optional<std::size_t> challenger;
    const auto& trials = state.device.run().trials();
    for (std::size_t index = 0; index < trials.size(); ++index) {
        for (const Sample& sample : trials[index].samples) {
            const bool tells = sample.phase != Phase::WarmUp && sample.phase != Phase::Manual &&
                               trials[index].configuration != state.baseline;
            if (tells && (latest == nullptr || sample.launch > latest->launch)) {
                latest = &sample;
                challenger = index;
            }
        }
    }
    return latest != nullptr && latest->phase == Phase::Confirm && trials[*challenger].verified ? challenger
                                                                                                : std::nullopt;
}

Result confirm(SearchState& state)
{
    BudgetedExecutor& device = state.device;
    Random random(device.info().seed ^ device.run().launches());
    while (true) {
        const SearchState::Ranking ranking = state.ranking();
        Result result = unchanged(state);
        result.stopped = device.stopped();
        if (!ranking.baseline || ranking.challengers.empty())
            return result;
        const LogTimeEstimate& leader = ranking.challengers.front();
        const auto begun = challengerUnderTest(state);
        const Configuration challenger = device.trial(begun.value_or(leader.trial)).configuration;
        const auto [gain, variance] = ranking.gain();
        if (device.traits().exact)
            return gain > 0 && !result.stopped ? faster(state, challenger, result.baselineMs, {gain, gain, gain, 0})
                                               : result;
        // A clear loser gets no more launches.
        const double margin = device.estimates().noise.degrees >= 3 ? 0.05 : 0.7;
        if (!begun && gain < -margin - 4 * std::sqrt(variance))
            return result;
        if (const auto decided = compareInPairs(state, challenger, random))
            return *decided;
    }
}

} // namespace ndtune
