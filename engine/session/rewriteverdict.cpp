#include "engine/session/rewriteverdict.h"

#include "engine/problem/plan.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

/// The device's check lets a zero of the other sign pass, and does not say how far within a tolerance a value is.
bool needsHostComparison(const RewritableStage& stage, const Values& parameters)
{
    const Problem& problem = *stage.unit().problem;
    const Variables variables = problem.variables(stage.unit().device, parameters);
    return stage.launch().mayChangeResults ||
           std::ranges::any_of(stage.spec().arguments, [&](const ArgumentSpec& argument) {
               return argument.kind == ArgumentSpec::Kind::Memory && argument.when.holds(variables) &&
                      isFloating(planMemory(problem, argument.index, variables).type.scalar);
           });
}

/// Nothing where every byte that OpenCL defines is the same.
std::optional<double> largestDifference(const Problem& problem, const std::vector<BufferStates>& buffers)
{
    std::optional<double> largest;
    for (const auto& [before, expected, actual] : buffers) {
        const auto type = parseElementType(before.type);
        const MemorySpec& memory = problem.memory.at(problem.findMemory(before.name).value());
        if (!type || memory.freeOrder || expected.bytes == actual.bytes)
            continue;
        const std::size_t size = sizeOf(type->scalar);
        for (std::size_t at = 0; at + size <= std::min(expected.bytes.size(), actual.bytes.size()); at += size) {
            const bool isPadding = at / size % type->storedLanes() >= type->lanes;
            if (isPadding || expected.bytes.compare(at, size, actual.bytes, at, size) == 0)
                continue;
            const double difference =
                loadScalar(type->scalar, &expected.bytes[at]) - loadScalar(type->scalar, &actual.bytes[at]);
            largest = std::fmax(largest.value_or(0), std::abs(difference));
        }
    }
    return largest;
}

void takeTimes(const std::vector<double>& baselineMs, const std::vector<double>& bestMs, const Gain& gain,
               Result& result)
{
    result.verdict = gain.low > 0 ? Verdict::Faster : Verdict::NoGain;
    result.reason.reset();
    result.advice.clear();
    result.fixedSize = false;
    result.ties.clear();
    result.baselineMs = median(baselineMs);
    result.bestMs = result.baselineMs / std::exp(gain.value);
    result.baselineWorstMs = std::ranges::max(baselineMs);
    result.bestWorstMs = std::ranges::max(bestMs);
    result.speedup = std::exp(gain.value);
    result.speedupInterval = {std::exp(gain.low), std::exp(gain.high)};
}

} // namespace

std::string confirmRewrite(const TimedRewrite& challenger, bool isForced, RewriteExecutor& executor,
                           RewriteTrials& trials, Result& result, RewriteOutcome& outcome, const std::stop_token& stop)
{
    const RewritableStage& stage = executor.stage();
    if (!challenger.failure.empty() || challenger.recipe == Recipe())
        return challenger.failure;
    std::vector<Configuration> configurations{challenger.configuration, result.best};
    if (result.baseline != result.best)
        configurations.push_back(result.baseline);
    const auto times = trials.compare(configurations, Phase::Confirm);
    if (!challenger.failure.empty())
        return challenger.failure;
    if (times[1].empty() || times.back().empty())
        return "the original kernel does not give the same bytes twice; give its output a tolerance";
    const Gain overBaseline = trials.gain(times.back(), times[0]);
    if (!isForced && (trials.gain(times[1], times[0]).low <= 0 || overBaseline.low <= 0))
        return {};

    if (needsHostComparison(stage, result.best.parameters))
        outcome.largestError =
            largestDifference(*stage.unit().problem, executor.inspect(challenger.configuration, stop));
    if (outcome.largestError && !stage.launch().mayChangeResults)
        return "wrong: its output has the original's values, but not the same bytes";

    const RewrittenKernel& kernel = executor.kernelFor(toString(challenger.recipe));
    const Size3 lws =
        stage.spec().isFree() || result.stages.empty() ? challenger.configuration.lws : result.stages.front().lws;
    outcome.winner = kernel;
    outcome.gws = kernel.mapping.globalSize(stage.launch().gws, lws);
    outcome.patch = stage.patch(kernel, lws);
    outcome.terms = describeTerms(stage.kernel().tree, kernel);
    outcome.speedupOfSize = std::exp(trials.gain(times.back(), times[1]).value);
    takeTimes(times.back(), times[0], overBaseline, result);
    result.best = challenger.configuration;
    result.stages = stage.unit().launchesOf(withRecipe(result.best, ""));
    if (kernel.mapping.dimensions != 0)
        result.stages.front().gws = stage.launch().gws;
    return {};
}

} // namespace ndtune
