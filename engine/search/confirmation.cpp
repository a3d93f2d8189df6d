#include "engine/base/format.h"
#include "engine/search/pairs.h"
#include "engine/search/searchstate.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// Each veto may take seconds, and after so many the fault is likely to be in every size.
constexpr std::size_t maxVetoes = 16;
/// An unconfirmed gain of 40% is too much to call "no gain". A stricter limit would leave many short kernels on a CPU
/// without a verdict, and the interval of "no gain" shows what may have gone unseen.
constexpr double gainWorthFinding = 0.35;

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

Result nothingCompared(const SearchState& state, std::string advice)
{
    Result result = unchanged(state);
    result.makeInconclusive({Reason::NothingCompared, std::move(advice)});
    return result;
}

Result stoppedEarly(const SearchState& state)
{
    Result result = unchanged(state);
    result.stopped = true;
    return result;
}

/// The verdict where no candidate both worked and was checked.
Result withoutChallenger(const SearchState& state)
{
    const RunInfo& info = state.device.info();
    const auto& trials = state.device.run().trials();
    const auto isCandidate = [&](const Trial& trial) { return trial.configuration != state.baseline; };
    const auto tried = static_cast<std::size_t>(std::ranges::count_if(trials, isCandidate));
    const std::size_t others = info.space->size() - (info.space->find(state.baseline) ? 1 : 0);
    if (tried > state.device.failures())
        return nothingCompared(state,
                               "No candidate's output was checked, so none could win. Mark a buffer as an output.");
    if (others == 0 && isAclMode(info.mode) && !info.exclusions.empty() && info.rules.requiredSize == driverChoice)
        return nothingCompared(state, "No size in ACL's list can be launched here. Use --mode auto.");
    if (others == 0) {
        Result result = unchanged(state);
        result.fixedSize = true;
        return result;
    }
    if (tried == 0)
        return nothingCompared(state, "The budget allowed no candidate. Raise it, or leave it out.");
    const Trial& first = *std::ranges::find_if(trials, isCandidate);
    return nothingCompared(state, formatText("Every candidate that was tried failed, the first being {} ({}). If the "
                                             "kernel needs one local size, fix it with `local` in the problem file.",
                                             toString(first.configuration), toString(first.status)));
}

/// Whether the samples so far leave the challenger no chance. A disturbance only ever adds time, so one slow launch is
/// weak evidence.
bool isClearLoser(BudgetedExecutor& device, const LogTimeEstimate& challenger, const ExpectedGain& gain)
{
    constexpr double standardErrors = 4;
    constexpr std::size_t enoughSamples = 3;
    const bool wellMeasured = device.trial(challenger.trial).samples.size() >= enoughSamples;
    return gain.value < (wellMeasured ? 0 : -largestDisturbance) - standardErrors * std::sqrt(gain.variance);
}

/// Whether noise may hide a gain worth finding: the typical times show one, or leave room for one twice as large. A few
/// outliers among the pairs do not make it so.
bool isTooNoisy(const SearchState& state, const Configuration& challenger)
{
    const Run& run = state.device.run();
    const Estimates estimates = estimate(run, false, true);
    const LogTimeEstimate& before = *estimates.of(run.find(state.baseline).value());
    const LogTimeEstimate& after = *estimates.of(run.find(challenger).value());
    const double gain = before.value - after.value;
    return gain > gainWorthFinding || gain + 2 * std::sqrt(before.variance + after.variance) > 2 * gainWorthFinding;
}

Result verdictOf(SearchState& state, const Configuration& challenger, const PairedComparison& compared)
{
    const Gain& gain = compared.gain;
    if (compared.stopped) {
        state.warn(formatText("the search was stopped before {} could be confirmed against the baseline",
                              toString(challenger)));
        return stoppedEarly(state);
    }
    if (compared.faster)
        return faster(state, challenger, compared.baselineMs, gain);
    if (compared.pairs == 0)
        return nothingCompared(state, formatText("The budget ran out before {} could be confirmed against the "
                                                 "baseline. Raise it, or leave it out.",
                                                 toString(challenger)));
    Result result = unchanged(state);
    // The interval shows how much of a gain may have gone unseen.
    result.speedupInterval = {std::exp(std::min(gain.low, 0.0)), std::exp(std::max(gain.high, 0.0))};
    if (isTooNoisy(state, challenger))
        result.makeInconclusive(
            {Reason::TooNoisy,
             formatText(
                 "In {} pair{} of launches, {} had between {:.2f} and {:.2f} times the baseline's speed. Quiet the "
                 "machine, tune a larger size, or allow more launches.",
                 compared.pairs, compared.pairs == 1 ? "" : "s", toString(challenger), std::exp(gain.low),
                 std::exp(gain.high))});
    return result;
}

/// A race need not show every time, so the winner is launched and checked some more.
void checkAgain(SearchState& state, const Configuration& winner)
{
    BudgetedExecutor& device = state.device;
    const double missing = std::min(device.missingChecks(winner, wantedChecks(device)), device.launchesLeft());
    // A replay has no output to check. Its spare launches only show the worst time.
    const double spare = device.isRecorded() ? enoughLaunches - static_cast<double>(device.run().launches()) : missing;
    auto count = static_cast<std::size_t>(std::clamp(spare, 0.0, missing));
    while (count > 0 && !device.isRecorded() &&
           device.costMs({.repeats = static_cast<double>(count)}) > device.millisecondsLeft())
        --count;
    device.expect({.repeats = static_cast<double>(count)});
    device.launch(std::vector(count, winner), Phase::Confirm);
}

/// Nothing where the challenger is ruled out, or the baseline fails, on the way.
std::optional<Result> tryChallenger(SearchState& state, const Configuration& challenger, const ExpectedGain& gain)
{
    BudgetedExecutor& device = state.device;
    // Vetting takes seconds, so it normally waits for a win. A budget may have launches for one confirmation only.
    const bool vetsFirst = device.traits().exact || (device.info().budget != Budget{} && gain.value > 0);
    if (vetsFirst && !device.vet(challenger))
        return std::nullopt;
    if (device.traits().exact)
        return device.stopped()
                   ? stoppedEarly(state)
                   : faster(state, challenger, unchanged(state).baselineMs, {gain.value, gain.value, gain.value, 0});
    const auto compared = compareInPairs(device, state.baseline, challenger, gain);
    if (!compared)
        return std::nullopt;
    if (compared->faster && !compared->stopped) {
        checkAgain(state, challenger);
        if (device.find(challenger)->status != Status::Ok || (!vetsFirst && !device.vet(challenger)))
            return std::nullopt;
        if (device.stopped())
            return verdictOf(state, challenger, {.stopped = true});
    }
    return verdictOf(state, challenger, *compared);
}

} // namespace

Result confirm(SearchState& state)
{
    BudgetedExecutor& device = state.device;
    device.allowLaunches(HUGE_VAL);
    while (device.vetoes() < maxVetoes) {
        const SearchState::Ranking ranking = state.ranking();
        if (!ranking.baseline || ranking.challengers.empty())
            return device.stopped() ? stoppedEarly(state) : withoutChallenger(state);
        const LogTimeEstimate& leader = ranking.challengers.front();
        const auto begun = challengerUnderTest(device.run(), state.baseline);
        const ExpectedGain gain = ranking.gain();
        if (device.traits().exact ? gain.value <= 0 : !begun && isClearLoser(device, leader, gain))
            return device.stopped() ? stoppedEarly(state) : unchanged(state);
        const Configuration challenger = device.trial(begun.value_or(leader.trial)).configuration;
        if (auto result = tryChallenger(state, challenger, gain))
            return *std::move(result);
    }
    return nothingCompared(state, formatText("The {} fastest candidates all have hazards. Fix those in the kernel, or "
                                             "limit the sizes with `max_local` in the problem file.",
                                             maxVetoes));
}

} // namespace ndtune
