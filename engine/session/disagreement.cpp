#include "engine/session/disagreement.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/problem/hostcomparison.h"
#include "engine/session/capturetarget.h"

#include <algorithm>

namespace ndtune {

namespace {

/// After this many other sizes have failed and none has passed, the kernel is taken to need its own.
constexpr std::ptrdiff_t failuresThatFixASize = 3;

std::string sizeName(const Configuration& configuration)
{
    return configuration.lws == driverChoice && configuration.parameters.empty() ? "the driver's choice"
                                                                                 : toString(configuration);
}

std::size_t changedValues(TypedBytes content, std::string_view initial)
{
    const std::size_t size = sizeOf(content.scalar);
    std::size_t count = 0;
    for (std::size_t at = 0; at < std::min(content.bytes.size(), initial.size()); at += size)
        count += content.bytes.substr(at, size) != initial.substr(at, size) ? 1 : 0;
    return count;
}

/// How the two sizes' outputs combine to the same total. They must differ in length, since moving values about keeps
/// their total too. A minimum or a maximum agrees by chance too easily, unless the source shows a result for each
/// group.
MemorySpec::Reduction commonReduction(const MemorySpec& spec, const BufferStates& states, bool isPerGroup)
{
    using enum MemorySpec::Reduction;
    const Scalar scalar = parseElementType(states.before.type).value_or(ElementType()).scalar;
    const TypedBytes expected{scalar, states.expected.bytes};
    const TypedBytes actual{scalar, states.actual.bytes};
    const std::string& initial = states.before.bytes;
    if (changedValues(expected, initial) == changedValues(actual, initial))
        return None;
    for (const auto reduction : {Sum, Max, Min}) {
        const Mismatch mismatch =
            compareTotals(combinePartials(reduction, 1, expected, initial),
                          combinePartials(reduction, 1, actual, initial), toleranceOf(spec, scalar));
        if (mismatch.count == 0 && mismatch.of > 0 && (reduction == Sum || isPerGroup))
            return reduction;
    }
    return None;
}

/// Empty unless a compared buffer holds a result for each group.
std::string adviceOnPartialResults(UnitAnalysis& analysis, const Configuration& reference, const Configuration& other,
                                   const Inspector& inspect)
{
    const Problem& problem = *analysis.unit().problem;
    const auto perGroup = analysis.perGroupOutputs(reference.parameters);
    for (const BufferStates& states : inspect(other)) {
        const auto index = problem.findMemory(states.before.name);
        if (!index || states.expected.bytes.empty() || states.actual.bytes.empty() ||
            states.expected.bytes == states.actual.bytes ||
            problem.memory[*index].reduction != MemorySpec::Reduction::None)
            continue;
        const bool isPerGroup = std::ranges::count(perGroup, *index) > 0;
        const auto reduction = commonReduction(problem.memory[*index], states, isPerGroup);
        const bool combines = reduction != MemorySpec::Reduction::None;
        if (!combines && !isPerGroup)
            continue;
        return formatText(
            "{} holds a partial result for each group, so it differs from size to size and nothing could be compared. "
            "{} Or give it check = false, and add the second stage that combines it: that stage's output is then "
            "checked.",
            inQuotes(states.before.name),
            combines ? formatText("Its {0} is the same at both sizes that were looked at: give it reduce = \"{0}\" at "
                                  "{1} to compare that.",
                                  toString(reduction), shortPlace(problem.memory[*index].place))
                     : "If the results add up, give it reduce = \"sum\" (or \"min\" or \"max\"), with record = N where "
                       "each group writes N values.");
    }
    return {};
}

std::string adviceOnRightSize(UnitAnalysis& analysis, const Configuration& reference)
{
    for (const UnitLaunch& launch : analysis.unit().stageLaunches(reference)) {
        const StageSpec& stage = analysis.unit().problem->stages[launch.stage];
        const KernelFacts* facts = analysis.facts(launch.stage, launch.parameters);
        if (!stage.isFree() || facts == nullptr || !facts->dependsOnGroup())
            continue;
        const GroupUse& use = facts->groupUses.front();
        std::vector<std::string> implied;
        for (std::size_t axis = 0; axis < stage.global.size(); ++axis)
            implied.push_back(std::to_string(std::max<std::uint64_t>(facts->impliedSize.at(axis), 1)));
        return formatText("The kernel depends on its group ({} at {}). Set default_local at {} to the size that your "
                          "program uses{}, or give the output a reference or a formula.",
                          use.name, shortPlace(use.place), shortPlace(stage.place),
                          facts->impliedSize == Size3{}
                              ? ""
                              : formatText(" ({} suggests [{}])", shortPlace(facts->impliedAt), join(implied, ", ")));
    }
    return "Set default_local to the size that your program uses, or give the output a reference or a formula.";
}

} // namespace

std::string adviceOnGuess(const Doubt& guess)
{
    return formatText("{} Change it to the size that your program uses, or delete [doubts.local] at {} if it is that "
                      "size, or give the output a reference or a formula.",
                      printable(guess.text), shortPlace(guess.place));
}

void judgeDisagreement(UnitAnalysis& analysis, const Run& run, const Configuration& reference,
                       const ReferenceStanding& standing, const Inspector& inspect, Result& result)
{
    const TuningUnit& unit = analysis.unit();
    const bool isTrusted = standing.isTrusted;
    const auto& trials = run.trials();
    const bool referenceIsAlone = std::ranges::count(trials, Status::Ok, &Trial::status) <= 1;
    // Where its parameters pass at another size, or nothing passes, the size is to blame. So it is where a draft has
    // tied the size to them.
    const auto isWrongBySize = [&](const Trial& trial) {
        const auto passesWithItsParameters = [&](const Trial& other) {
            return other.verified && unit.parametersOf(other.configuration) == unit.parametersOf(trial.configuration);
        };
        return trial.status == Status::Wrong &&
               (referenceIsAlone || standing.guess || std::ranges::any_of(trials, passesWithItsParameters));
    };
    const auto wrong = std::ranges::find_if(trials, isWrongBySize);
    const bool isCaptured = isCapturedProblem(unit.problem->path);
    const std::string partial = wrong != trials.end() && !isCaptured && (referenceIsAlone || !isTrusted)
                                    ? adviceOnPartialResults(analysis, reference, wrong->configuration, inspect)
                                    : "";
    if (!partial.empty())
        return result.makeInconclusive({isTrusted ? Reason::NothingCompared : Reason::SizesDisagree, partial});
    if (wrong != trials.end() && !isTrusted)
        return result.makeInconclusive(
            {Reason::SizesDisagree,
             formatText("{} gives other output than {}, and nothing says which is right. {}",
                        toString(wrong->configuration), sizeName(reference),
                        standing.guess ? adviceOnGuess(*standing.guess) : adviceOnRightSize(analysis, reference))});

    const auto isRuledOut = [&](const Trial& trial) {
        return trial.status != Status::Ok && trial.status != Status::BuildError &&
               unit.parametersOf(trial.configuration) == unit.parametersOf(reference);
    };
    const auto failedPadded = std::ranges::count_if(trials, [&](const Trial& trial) {
        return isRuledOut(trial) && std::ranges::any_of(unit.stageLaunches(trial.configuration), &UnitLaunch::isPadded);
    });
    const auto failedBySize = std::ranges::count_if(trials, isRuledOut) - failedPadded;
    if (referenceIsAlone && failedPadded > 0 && failedBySize == 0 && result.reason == Reason::NothingCompared)
        result.advice = "Every size that was tried pads the global size, and failed. Make the kernel return where a "
                        "work-item lies past the end, or take pad = true out of the problem file.";
    const bool triedEnough = failedBySize >= failuresThatFixASize ||
                             (failedBySize > 0 && (isCaptured || trials.size() >= run.info.space->size()));
    if (isTrusted && referenceIsAlone && (isCaptured || reference.lws != driverChoice) && triedEnough &&
        result.baseline == reference &&
        (result.verdict == Verdict::NoGain || result.reason == Reason::NothingCompared)) {
        result.verdict = Verdict::NoGain;
        result.fixedSize = true;
        result.reason.reset();
        result.advice.clear();
    }
}

} // namespace ndtune
