#include "engine/search/search.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/search/pairs.h"
#include "engine/search/searchstate.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ndtune {

namespace {

std::string describeSpace(const Space& space)
{
    std::string text = formatText("{} candidate{}", space.size(), space.size() == 1 ? "" : "s");
    Configuration lowest;
    Configuration highest;
    std::vector<std::string> parts;
    for (const auto& [name, values] : space.axes()) {
        if (values.empty())
            continue;
        if (const auto dimension = localDimension(name)) {
            lowest.lws[*dimension] = static_cast<std::uint64_t>(toNumber(values.front()).value_or(0));
            highest.lws[*dimension] = static_cast<std::uint64_t>(toNumber(values.back()).value_or(0));
        } else {
            parts.push_back(values.size() == 1 ? name + "=" + toString(values.front())
                                               : formatText("{} values of {}", values.size(), name));
        }
    }
    if (highest.lws != driverChoice)
        parts.insert(parts.begin(), formatText("local sizes from {} to {}", toString(lowest), toString(highest)));
    return parts.empty() ? text : text + " (" + join(parts, ", ") + ")";
}

void logStart(const RunInfo& info, std::size_t resumed, RunObserver& observer)
{
    const std::string global = volume(info.rules.gws) > 0 ? "global size " + toString(info.rules.gws) + ", " : "";
    // A size that the problem fixes is in no configuration.
    const bool isFixed = info.space->size() == 0 && info.baseline == Configuration{};
    observer.noted(Severity::Note,
                   formatText("{}: {}mode {}, {}{}", info.key, global, toString(info.mode), describeSpace(*info.space),
                              isFixed ? "" : ", baseline " + toString(info.baseline)));
    for (const auto& [reason, count, example] : info.exclusions)
        observer.noted(Severity::Note, formatText("  left out {}, such as {}: {}", count, toString(example), reason));
    if (resumed > 0)
        observer.noted(Severity::Note, formatText("  going on from {} launches in the journal", resumed));
}

/// A resumed search that had reached its confirmation stays there, unless it now has a budget with room for more.
bool hasExplored(SearchState& state)
{
    BudgetedExecutor& device = state.device;
    const bool hasRoom =
        exploresToBudget(device.info()) && device.run().trials().size() < device.info().space->size() &&
        device.affords({1, std::min(2 * maxPairs(device), static_cast<double>(device.run().launches()) / 2)});
    return challengerUnderTest(device.run(), state.baseline) && !hasRoom;
}

void tryRequired(BudgetedExecutor& device, const std::vector<Configuration>& required)
{
    for (auto next = required.begin(); next != required.end();) {
        std::vector<Configuration> batch;
        const Work reserve = finishingReserve(device, {});
        for (; next != required.end() && batch.size() < usualBatch &&
               device.affords(reserve + Work{.fresh = static_cast<double>(batch.size() + 1)});
             ++next) {
            if (device.find(*next) == nullptr)
                batch.push_back(*next);
        }
        if (batch.empty() || !device.launch(batch, Phase::Explore))
            return;
    }
}

Result decide(SearchState& state)
{
    BudgetedExecutor& device = state.device;
    auto failure = establishBaseline(state);
    // The baseline may fail later on. The origin then takes over, or the search fails.
    for (bool explored = false; !failure; failure = establishBaseline(state)) {
        const Trial* baseline = device.find(state.baseline);
        if (auto why =
                baseline != nullptr && !device.stopped() ? device.assessBaseline(state.baseline) : std::nullopt) {
            Result result;
            result.baseline = state.baseline;
            result.baselineMs = baseline->medianMs();
            result.makeInconclusive(*std::move(why));
            return result;
        }
        if (!std::exchange(explored, true) && !hasExplored(state)) {
            forecastBudget(state);
            tryRequired(device, state.request.required);
            state.strategy->explore();
            refine(state);
        }
        Result result = confirm(state);
        baseline = device.find(state.baseline);
        if (baseline == nullptr || baseline->status == Status::Ok) {
            review(state, result);
            return result;
        }
    }
    return {.verdict = Verdict::Failed,
            .best = state.baseline,
            .baseline = state.baseline,
            .failure = *failure,
            .stopped = state.device.stopped()};
}

} // namespace

Run search(const SearchRequest& request, Executor& executor, RunObserver& observer, const std::stop_token& stop)
{
    SearchState state(request, executor, observer, stop);
    logStart(request.info, request.resumed.size(), observer);
    Result result = decide(state);
    result.warnings = std::move(state.warnings);
    return state.device.finish(std::move(result));
}

std::uint64_t expectedLaunches(const RunInfo& info)
{
    // The baseline, the leaders and the confirmation, and what `full` takes for a launch of a few milliseconds.
    constexpr double usualRepeats = 40;
    constexpr double usualRounds = 10;
    constexpr double usualBuildMs = 100;
    auto configurations = static_cast<double>(std::min(info.space->size(), info.budget.maxConfigs.value_or(SIZE_MAX)));
    if (info.mode == Mode::Auto && !info.budget.maxLaunches && !info.budget.maxConfigs)
        configurations = std::min(configurations, hasParameters(*info.space) ? usualConfigurations(info, usualBuildMs)
                                                                             : usualLaunches - usualRepeats);
    const double launches =
        configurations == 0 ? 2 : configurations * (info.mode == Mode::Full ? usualRounds : 1) + usualRepeats;
    return std::min(static_cast<std::uint64_t>(launches), info.budget.maxLaunches.value_or(UINT64_MAX));
}

} // namespace ndtune
