#include "engine/program/samplerows.h"

#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/program/winnercheck.h"
#include "engine/rewrite/recipe.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "engine/session/rewritestage.h"
#include "engine/session/rows.h"
#include "engine/table/keyparts.h"
#include "engine/table/limits.h"
#include "engine/table/rulelookup.h"

#include <algorithm>
#include <memory>

namespace ndtune {

namespace {

/// A configuration that no search has confirmed needs this gain to be worth a row.
constexpr double leastFallbackSpeedup = 1.05;
/// About what a local size loses when it is fitted to a global size that it does not divide.
constexpr double lossOfFitting = 1.15;

std::string firstLineOf(const std::string& text)
{
    return text.substr(0, text.find('\n'));
}

/// A long list of constants would not fit the report's line.
std::string shortRecipe(const std::string& text)
{
    constexpr std::size_t namedConstants = 3;
    Recipe recipe = parseRecipe(text);
    if (recipe.constants.size() > namedConstants)
        recipe.constants = {formatText("({} arguments)", recipe.constants.size())};
    return toString(recipe);
}

std::string changeOf(const Row& row, const Size3& ownLws, unsigned dimensions)
{
    const std::string size = sizeText(row.lws, dimensions);
    if (row.rewrite)
        return shortRecipe(row.rewrite->recipe) + (row.lws == ownLws ? "" : ", at " + size);
    if (row.lws == ownLws)
        return row.wbsm == 0 ? "" : formatText("batch size modifier {}", row.wbsm);
    return size + " in place of " + (ownLws == driverChoice ? "the driver's choice" : sizeText(ownLws, dimensions));
}

/// Says how much was tried, so that the user can tell whether more time might help.
std::string whyNoGain(const Run& run, const std::string& whySizeStays)
{
    const RewriteOutcome* outcome = run.result->rewrite.get();
    const std::string rewrites = countOf(outcome != nullptr ? outcome->attempts.size() : 0, "rewrite");
    if (!whySizeStays.empty())
        return formatText("no gain from {}, and {}", rewrites, whySizeStays);
    const auto sizes = std::ranges::count_if(run.trials(), [&](const Trial& trial) {
        return recipeOf(trial.configuration).empty() && trial.configuration != run.info.origin;
    });
    return formatText("no gain from {}{}", countOf(static_cast<std::uint64_t>(sizes), "other size"),
                      outcome != nullptr ? " and " + rewrites : "");
}

/// The keys and the range of the kernel's launches in the program.
SizeRule seenSizes(const KernelProfile& kernel)
{
    SizeRule seen{kernel.keys, kernel.minGws, kernel.maxGws};
    // The profile has only the first of each group of similar sizes.
    for (std::size_t axis = 0; axis < 3 && kernel.minGws != kernel.maxGws; ++axis) {
        seen.minGws[axis] = (kernel.minGws[axis] + 1) / 2;
        seen.maxGws[axis] = kernel.maxGws[axis] == 1 ? 1 : 2 * kernel.maxGws[axis];
    }
    return seen;
}

} // namespace

const Trial* SampleRows::fastestTrial(const std::function<bool(const std::string&)>& isWanted) const
{
    // A single sample may have been lucky.
    const auto rank = [](const Trial& trial) { return std::pair(trial.samples.size() < 2, trial.medianMs()); };
    const Trial* best = nullptr;
    for (const Trial& trial : run.trials()) {
        if (trial.status == Status::Ok && trial.verified && isWanted(recipeOf(trial.configuration)) &&
            (best == nullptr || rank(trial) < rank(*best)))
            best = &trial;
    }
    return best;
}

std::optional<TunedRow> SampleRows::rowOf(const Configuration& configuration, bool withRule) const
{
    const Size3& ownLws = sample.copy.lws;
    TunedRow tuned{rowsOf(run, configuration).at(0)};
    Row& row = tuned.row;
    tuned.change = changeOf(row, ownLws, kernel.profile->launches.front().dimensions);
    tuned.speedup = tuned.change.empty() || row.timeMs <= 0 ? 1 : row.baselineMs / row.timeMs;
    row.overridesProgram = ownLws != driverChoice && !options.keepLocalSize && !tuned.change.empty();

    const WinnerCheck winner{session, run, configuration, options.timeoutSeconds, stop};
    for (const KernelSample& other : kernel.samples) {
        if (other.role == KernelSample::Role::Check && other.copy.gws == sample.copy.gws &&
            winner.on({other.copy.problemPath}, configuration.lws).result == CheckResult::Wrong)
            return std::nullopt;
    }
    if (const auto rule = withRule && mayHaveRule(row.rewrite != nullptr)
                              ? winner.ruleOfCapturedRow(row, seenSizes(*kernel.profile))
                              : std::nullopt)
        row.rule = std::make_shared<const SizeRule>(*rule);
    return tuned;
}

std::optional<TunedRow> SampleRows::rowForOtherInputs(Configuration configuration, double leastSpeedup,
                                                      const char* word) const
{
    const std::string recipe = toString(parseRecipe(recipeOf(configuration)).without(RewriteKind::Constants));
    configuration = withRecipe(configuration, recipe);
    if (!mayHaveRule(!recipe.empty()))
        return std::nullopt;
    const double speedup = WinnerCheck{session, run, configuration, options.timeoutSeconds, stop}
                               .on(run.info.target, configuration.lws)
                               .speedup;
    auto tuned = speedup >= leastSpeedup ? rowOf(configuration, true) : std::nullopt;
    if (!tuned || !tuned->row.rule)
        return std::nullopt;
    Row& row = tuned->row;
    tuned->speedup = speedup;
    row.timeMs = row.baselineMs / speedup;
    row.verified = true;
    row.key.insert(splitEnding(row.key).configId.rfind('_'), formatText("_{}", word));
    return tuned;
}

SampleResult SampleRows::result() const
{
    const Result& result = *run.result;
    if (result.verdict == Verdict::Failed)
        return {KernelOutcome::OutOfReach, "its replay failed: " + firstLineOf(result.failure)};
    if (result.verdict == Verdict::Inconclusive)
        return {KernelOutcome::Inconclusive, firstLineOf(result.advice)};
    // The checks of a rule take time, so a row that serves only this input gets one only where the sizes vary.
    const bool hasManySizes = kernel.profile->launches.size() > 1;
    const bool hasConstants = parseRecipe(recipeOf(result.best)).has(RewriteKind::Constants);
    SampleResult found{.best = rowOf(result.best, hasManySizes || !hasConstants)};
    if (!found.best)
        return {KernelOutcome::NoGain, "its winner gave wrong output with other arguments"};
    if (result.verdict != Verdict::Faster) {
        found.reason = whyNoGain(run, options.keepLocalSize ? freedom.why : "");
        return found;
    }
    found.outcome = KernelOutcome::Pending;
    const auto isOriginal = [](const std::string& recipe) { return recipe.empty(); };
    const Trial* plain = found.best->row.rewrite && freedom.ignoresGroup ? fastestTrial(isOriginal) : nullptr;
    if (plain != nullptr && plain->medianMs() * leastFallbackSpeedup < result.baselineMs)
        found.sizeOnly = rowOf(plain->configuration, hasManySizes);

    if (hasConstants)
        found.anyArguments = rowForOtherInputs(result.best, leastFallbackSpeedup, "anyargs");
    if (hasConstants && !found.anyArguments && found.sizeOnly)
        found.anyArguments = rowForOtherInputs(plain->configuration, leastFallbackSpeedup, "anyargs");
    const std::optional<TunedRow>& general = hasConstants ? found.anyArguments : found.best;
    const Trial* padded = fastestTrial([](const std::string& recipe) { return parseRecipe(recipe).changesLaunch(); });
    if (general && !takesAnyGlobalSize(general->row) && padded != nullptr)
        found.anySize =
            rowForOtherInputs(padded->configuration, std::max(1.0, general->speedup / lossOfFitting), "anysize");
    return found;
}

} // namespace ndtune
