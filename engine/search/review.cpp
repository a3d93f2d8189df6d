#include "engine/base/format.h"
#include "engine/search/searchstate.h"
#include "engine/space/aclcandidates.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr double driftWorthTelling = 0.05;
constexpr double ticksForAGoodTime = 10;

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
        if (other.value - best->value <= std::max(1.96 * std::sqrt(variance), device.traits().exact ? 0 : leastGain))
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

void warnOfTimer(SearchState& state, const Result& result)
{
    const double tickMs = static_cast<double>(state.device.info().device.timerResolutionNs) * 1e-6;
    if (result.bestMs > 0 && result.bestMs < ticksForAGoodTime * tickMs)
        state.warn(formatText("a time of {} is near the timer's resolution of {}; tune a larger size if you can",
                              formatMilliseconds(result.bestMs), formatMilliseconds(tickMs)));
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
        const std::uint64_t limit = info.mode == Mode::Rapid ? Size3{8, 2, 2}[axis] : aclAxisLimits[axis];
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
    result.ties = tiesOf(state.device, estimates, result);
    const auto& working = estimates.working;
    if (!working.empty()) {
        const Trial& fastest = state.device.trial(working.front().trial);
        if (!fastest.verified && fastest.configuration != state.baseline)
            state.warn(formatText("{} was the fastest, but cannot win because its output was not checked",
                                  toString(fastest.configuration)));
    }
    warnOfDrift(state, estimates.drift);
    warnOfTimer(state, result);
    if (result.verdict == Verdict::Faster)
        warnOfEdge(state, result.best);
}

} // namespace ndtune
