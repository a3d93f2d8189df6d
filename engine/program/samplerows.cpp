#include "engine/program/samplerows.h"

#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/program/generalise.h"
#include "engine/rewrite/recipe.h"
#include "engine/session/rewritestage.h"
#include "engine/session/rows.h"
#include "engine/table/keyparts.h"
#include "engine/table/rulelookup.h"

#include <memory>

namespace ndtune {

namespace {

/// A configuration that no search has confirmed needs this gain to be worth a row.
constexpr double leastFallbackSpeedup = 1.05;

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

/// The fastest verified one, where it is clearly faster than the baseline.
const Trial* SampleRows::bestTrialWith(const std::string& recipe) const
{
    const Trial* best = nullptr;
    for (const Trial& trial : run.trials()) {
        if (trial.status == Status::Ok && trial.verified && recipeOf(trial.configuration) == recipe &&
            (best == nullptr || trial.medianMs() < best->medianMs()))
            best = &trial;
    }
    return best != nullptr && best->medianMs() * leastFallbackSpeedup < run.result->baselineMs ? best : nullptr;
}

std::optional<TunedRow> SampleRows::rowOf(const Configuration& configuration, bool servesOtherInputs) const
{
    const Size3& ownLws = sample.copy.lws;
    TunedRow tuned{rowsOf(run, configuration).at(0)};
    Row& row = tuned.row;
    tuned.change = changeOf(row, ownLws, kernel.profile->launches.front().dimensions);
    tuned.speedup = tuned.change.empty() ? 1 : row.baselineMs / row.timeMs;
    row.overridesProgram = ownLws != driverChoice && !options.keepLocalSize && !tuned.change.empty();

    const WinnerCheck winner{session, run, configuration, options.timeoutSeconds, stop};
    for (const KernelSample& other : kernel.samples) {
        if (other.role == KernelSample::Role::Check && other.copy.gws == sample.copy.gws &&
            winner.on({other.copy.problemPath}, configuration.lws) == CheckResult::Wrong)
            return std::nullopt;
    }
    // A rewrite at the program's own local size holds wherever the program gives that size again.
    const bool mayHaveRule = freedom.ignoresGroup || (options.keepLocalSize && row.rewrite);
    // The checks take time, so a row gets no rule that it would hardly use.
    const bool needsRule = kernel.profile->launches.size() > 1 || (servesOtherInputs && !hasConstantArguments(row));
    if (const auto rule =
            mayHaveRule && needsRule ? winner.ruleOfCapturedRow(row, seenSizes(*kernel.profile)) : std::nullopt)
        row.rule = std::make_shared<const SizeRule>(*rule);
    return tuned;
}

SampleResult SampleRows::result() const
{
    const Result& result = *run.result;
    if (result.verdict == Verdict::Failed)
        return {KernelOutcome::OutOfReach, "its replay failed: " + firstLineOf(result.failure)};
    if (result.verdict == Verdict::Inconclusive)
        return {KernelOutcome::Inconclusive, firstLineOf(result.advice)};
    SampleResult found{.best = rowOf(result.best, true)};
    if (!found.best)
        return {KernelOutcome::NoGain, "its winner gave wrong output with other arguments"};
    if (result.verdict != Verdict::Faster) {
        found.reason = options.keepLocalSize ? "no rewrite helped, and " + freedom.why : "nothing beat its own launch";
        return found;
    }
    found.outcome = KernelOutcome::Pending;
    const Row& best = found.best->row;
    const Trial* plain = best.rewrite && freedom.ignoresGroup ? bestTrialWith("") : nullptr;
    if (plain != nullptr)
        found.sizeOnly = rowOf(plain->configuration, false);
    if (!hasConstantArguments(best))
        return found;

    const Trial* general = bestTrialWith(toString(parseRecipe(best.rewrite->recipe).without(RewriteKind::Constants)));
    general = general != nullptr ? general : plain;
    if (auto tuned = general != nullptr ? rowOf(general->configuration, true) : std::nullopt;
        tuned && tuned->row.rule) {
        // No launch has this key, so the row serves only by its rule.
        std::string& key = tuned->row.key;
        key.insert(splitEnding(key).configId.rfind('_'), "_anyargs");
        found.general = std::move(tuned);
    }
    return found;
}

} // namespace ndtune
