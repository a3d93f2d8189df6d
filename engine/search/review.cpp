#include "engine/base/format.h"
#include "engine/search/searchstate.h"
#include "engine/space/aclcandidates.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr double driftWorthTelling = 0.05;
/// Where ACL's shortest list ends.
constexpr Size3 rapidAxisLimits{8, 2, 2};
/// With fewer, rounding alone moves a time by 10%.
constexpr double ticksForAGoodTime = 10;
/// However uncertain two times are, they are not called a tie where they seem further apart than this.
constexpr double widestTie = 0.1;
/// How much slower than the baseline's worst launch the winner's must be, to be pointed out.
constexpr double worstCaseWorthTelling = 1.2;

std::vector<Configuration> tiesOf(const BudgetedExecutor& device, const Estimates& estimates, const Result& result)
{
    const auto bestTrial = device.run().find(result.best);
    const LogTimeEstimate* best = bestTrial ? estimates.of(*bestTrial) : nullptr;
    std::vector<Configuration> ties;
    for (const LogTimeEstimate& other : estimates.working) {
        const Trial& trial = device.trial(other.trial);
        if (best == nullptr || &other == best || !trial.verified || trial.configuration == result.baseline)
            continue;
        const double variance = best->variance + std::min(other.variance, estimates.deviation * estimates.deviation);
        const double margin = std::clamp(intervalWidth(HUGE_VAL) * std::sqrt(variance), leastGain, widestTie);
        if (std::abs(other.value - best->value) <= (device.traits().exact ? 0 : margin))
            ties.push_back(trial.configuration);
    }
    return ties;
}

void warnOfDrift(SearchState& state, const Drift& drift)
{
    if (const double range = drift.range(); range > driftWorthTelling)
        state.warn(formatText("times drifted by {:.0f}% during the search, as with a changing clock or a busy "
                              "machine; the verdict rests on interleaved launches, but a quiet device may find more",
                              std::expm1(range) * 100));
}

void checkTimer(SearchState& state, Result& result)
{
    const double tickMs = state.device.tickMs();
    const Trial* best = state.device.find(result.best);
    if (best == nullptr || best->medianMs() <= 0 || best->medianMs() >= ticksForAGoodTime * tickMs)
        return;
    const auto stages = static_cast<double>(std::max<std::size_t>(state.device.info().stages.size(), 1));
    if (best->medianMs() <= stages * tickMs && result.isConclusive() && !result.fixedSize)
        return result.makeInconclusive(
            {Reason::TooNoisy, formatText("The launches of {} are shorter than one tick of the device's timer, which "
                                          "is {}. Tune a larger size.",
                                          toString(result.best), formatMilliseconds(tickMs))});
    state.warn(formatText("a time of {} is near the timer's resolution of {}; tune a larger size if you can",
                          formatMilliseconds(result.bestMs), formatMilliseconds(tickMs)));
}

void addWorstLaunches(SearchState& state, Result& result)
{
    const auto worstOf = [&state](const Configuration& configuration, double medianMs) {
        const Trial* trial = state.device.find(configuration);
        return trial == nullptr || trial->samples.empty() ? 0 : std::max(std::ranges::max(trial->timesMs()), medianMs);
    };
    result.bestWorstMs = worstOf(result.best, result.bestMs);
    result.baselineWorstMs = worstOf(result.baseline, result.baselineMs);
    if (result.bestWorstMs > worstCaseWorthTelling * result.baselineWorstMs)
        state.warn(formatText("the median is better, but the worst launch rose from {} to {}",
                              formatMilliseconds(result.baselineWorstMs), formatMilliseconds(result.bestWorstMs)));
}

void noteFewChecks(const BudgetedExecutor& device, Result& result)
{
    const double missing = device.missingChecks(result.best, fewestChecks);
    if (missing > 0 && !device.isRecorded() && !device.traits().exact)
        result.checksNotMade.push_back(
            formatText("The budget allowed {} checked launches of the winner, and it takes {} "
                       "to catch a kernel that is wrong one time in four.",
                       fewestChecks - missing, fewestChecks));
}

void warnOfEdge(SearchState& state, const Configuration& winner)
{
    const RunInfo& info = state.device.info();
    const auto warn = [&state](const std::string& why) {
        state.warn("the winner is at the edge of the space: " + why);
    };
    for (const auto& [name, values] : info.space->axes()) {
        const auto value = winner.parameters.find(name);
        // Numbers from 0 usually name methods, and nothing lies below a size of 1.
        const double least = toNumber(values.front()).value_or(0);
        if (value == winner.parameters.end() || values.size() < 3 || least <= 0 || !toNumber(values.back()))
            continue;
        if (value->second == values.back() || (value->second == values.front() && least > 1))
            warn(formatText("{}={} is the {} value listed, and one beyond it may be faster", name,
                            toString(value->second), value->second == values.back() ? "largest" : "smallest"));
    }
    for (std::size_t axis = 0; axis < 3 && isAclMode(info.mode); ++axis) {
        const std::uint64_t limit = info.mode == Mode::Rapid ? rapidAxisLimits[axis] : aclAxisLimits[axis];
        if (winner.lws[axis] == limit && info.rules.gws[axis] > limit)
            return warn(formatText("ACL's list ends at {} = {}, and mode auto goes further", "xyz"[axis], limit));
    }
    const LaunchRules& rules = info.rules;
    if (volume(winner.lws) == rules.kernelGroupLimit && rules.kernelGroupLimit < rules.deviceGroupLimit &&
        winner.lws != driverChoice && (!rules.mayExceedKernelLimit || isAclMode(info.mode)))
        warn(formatText("it has the {} work-items that the kernel reports as its limit, and mode auto with a JSON "
                        "table tries larger groups",
                        rules.kernelGroupLimit));
}

} // namespace

void review(SearchState& state, Result& result)
{
    const Estimates estimates = estimate(state.device.run(), state.device.traits().exact, true);
    if (result.isConclusive())
        result.ties = tiesOf(state.device, estimates, result);
    const auto& working = estimates.working;
    if (!working.empty()) {
        const Trial& fastest = state.device.trial(working.front().trial);
        if (!fastest.verified && fastest.configuration != state.baseline)
            state.warn(formatText("{} was the fastest, but cannot win because its output was not checked",
                                  toString(fastest.configuration)));
    }
    warnOfDrift(state, estimates.drift);
    checkTimer(state, result);
    addWorstLaunches(state, result);
    if (result.verdict == Verdict::Faster) {
        noteFewChecks(state.device, result);
        warnOfEdge(state, result.best);
    }
}

} // namespace ndtune
