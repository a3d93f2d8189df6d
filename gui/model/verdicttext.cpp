#include "gui/model/verdicttext.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/session/rewritestage.h"
#include "gui/model/remotes.h"

#include <algorithm>
#include <ranges>
#include <string>

namespace ndtune {

namespace {

using Tone = VerdictText::Tone;
using Step = VerdictText::Step;

/// For use in a sentence. One with many parameters goes by its role.
QString phrase(const RunDocument& run, const Configuration& configuration, const char* role)
{
    if (configuration == Configuration{} && launchedSize(run.info(), configuration) == driverChoice)
        return "the driver's choice";
    return configuration.parameters.size() > 2 ? role : configurationText(run.info(), configuration);
}

QString firstLines(const QString& failure)
{
    return failure.section('\n', 0, 1).simplified().left(300);
}

QString checkText(const TargetDocument& target, const RunDocument& run)
{
    const auto winner = run.index().winner();
    if (target.isRecorded())
        return "Recorded times.";
    if (!winner || !run.index().trial(*winner).verified)
        return "Output not checked.";
    if (!run.result()->reference)
        return "Output verified.";
    const char* const references[] = {"the expected file", "the problem's formula", "what the program got",
                                      "the untuned launch"};
    return QString("Same output as %1.").arg(references[static_cast<int>(*run.result()->reference)]);
}

VerdictText describeChoice(const RunDocument& run)
{
    const Result& result = *run.result();
    const RunIndex& index = run.index();
    const QString rate = rateText(run.info().metric, result.bestMs);
    const QString best = timeText(result.bestMs) + (rate.isEmpty() ? "" : " (" + rate + ")");
    VerdictText text{.next = Step::Add};
    if (const auto winner = index.winner();
        winner && index.baseline() != result.baseline && index.speedup(*winner) > 0) {
        text.headline = ratioText(index.speedup(*winner)) + " against your baseline";
        text.detail = "By medians alone: tune again to confirm it. The winner takes " + best + ".";
    } else if (result.verdict == Verdict::Faster) {
        text.headline = ratioText(result.speedup) + " faster";
        text.detail = phrase(run, result.best, "The winner") + " takes " + best + " against " +
                      timeText(result.baselineMs) + " for " + phrase(run, result.baseline, "the baseline");
        if (result.speedupInterval[0] < result.speedupInterval[1])
            text.detail += " (95% interval " + intervalText(result.speedupInterval) + ")";
        text.detail = sentenceText(text.detail);
        text.tone = Tone::Good;
    } else {
        text.headline = result.fixedSize ? "The local size is fixed" : "No measurable gain";
        text.detail = "Keep " + phrase(run, result.best, "the baseline") + ", at " + best + ".";
        // No gain says little where a budget left most of the space untried.
        if (const std::size_t all = run.info().space->size(); index.plainTrials() < all)
            text.detail += " " + countText(index.plainTrials()) + " of " + countText(all) + " candidates were tried.";
    }
    return text;
}

/// A rewrite that is only tried is held against the baseline, and may still lose to the kernel as it was written.
QStringList fasterWithoutRewrite(const TargetDocument& target, const RunDocument& run)
{
    constexpr double margin = 1.1;
    if (!run.hasChoice() || recipeOf(run.result()->best).empty())
        return {};
    for (const RunPointer& other : target.runs() | std::views::reverse) {
        const bool alike = other->info().key == run.info().key && other->info().target == run.info().target &&
                           other->info().device.name == run.info().device.name &&
                           other->origin().machine == run.origin().machine &&
                           other->origin().fingerprint == run.origin().fingerprint;
        if (alike && other->hasChoice() && recipeOf(other->result()->best).empty() &&
            other->result()->bestMs * margin < run.result()->bestMs)
            return {"Without the rewrite, another run reached " + timeText(other->result()->bestMs) + " with " +
                    phrase(*other, other->result()->best, "its winner") +
                    ". Tick the rewrite and tune, to hold the two against each other."};
    }
    return {};
}

VerdictText describeResult(const TargetDocument& target, const RunDocument& run)
{
    const Result& result = *run.result();
    const Step again = target.summary() ? Step::Tune : Step::None;
    VerdictText text;
    if (result.verdict == Verdict::Failed)
        return {{}, "Tuning failed", firstLines(toQt(result.failure)), {}, Tone::Bad, again};
    if (result.verdict == Verdict::FromTable)
        return {{}, "From the table", configurationText(result.best) + " was not searched again."};
    if (result.verdict == Verdict::Inconclusive) {
        text = {{}, "Inconclusive", toQt(result.advice).left(600), {}, Tone::Warning, again};
    } else {
        text = describeChoice(run);
        if (const std::string recipe = recipeOf(result.best); !recipe.empty())
            text.detail += " Changes has the rewrite.";
        text.detail += " " + checkText(target, run);
    }
    if (const auto ties = run.index().ties().size())
        text.detail += " " + countText(ties, "tie.", "ties.");
    if (const auto failed = run.index().failures())
        text.detail += " " + countText(failed, "candidate failed.", "candidates failed.");
    if (run.hasChangedOutput())
        text = {{},
                "The output has changed",
                comparisonText(*run.comparison()) + " If you meant that, accept it under Changes.",
                {},
                Tone::Bad,
                again};
    else if (run.comparison())
        text.detail += "\n" + comparisonText(*run.comparison());
    text.warnings = fasterWithoutRewrite(target, run);
    for (const auto* lines : {&result.warnings, &result.checksNotMade}) {
        for (const std::string& line : *lines)
            text.warnings << toQt(line);
    }
    if (target.isStale(run)) {
        text.headline.prepend("Stale: ");
        text.detail.prepend("The files have changed since this was measured. ");
        text.tone = Tone::Warning;
        text.next = Step::Tune;
    }
    return text;
}

VerdictText describeUnfinished(const TargetDocument& target, const RunDocument& run)
{
    const RunIndex& index = run.index();
    const QString baseline = phrase(run, index.baseline(), "the baseline");
    QString soFar =
        countText(index.size()) + " of " + countText(std::max(index.size(), run.info().space->size())) + " tried.";
    if (const auto fastest = index.fastest(); fastest && index.speedup(*fastest) == 1)
        soFar += " Nothing has beaten " + baseline + " yet.";
    else if (fastest && index.speedup(*fastest) > 0)
        soFar += " Best so far " + configurationText(index.trial(*fastest).configuration) + ", " +
                 ratioText(index.speedup(*fastest)) + " against " + baseline + ", not yet confirmed.";
    if (run.state() == RunDocument::State::Running)
        return {{}, "Tuning…", soFar};
    const Step again = target.summary() ? Step::Tune : Step::None;
    if (run.origin().journal.isEmpty())
        return {{}, "Not confirmed", soFar, {}, Tone::Plain, again};
    return {{}, "Stopped", soFar, {}, Tone::Warning, target.summary() && !target.isStale(run) ? Step::Resume : again};
}

VerdictText describeState(const TargetDocument& target, const RunDocument* run)
{
    QString description = target.summary() ? toQt(target.summary()->description) : "";
    if (!description.isEmpty())
        description = sentenceText(description) + " ";
    if (!run && !target.failure().isEmpty())
        return {{}, "It cannot run", firstLines(target.failure()),
                {}, Tone::Bad,       target.summary() ? Step::Tune : Step::None};
    if (!run)
        return {{}, "Not tuned yet", description, {}, Tone::Plain, Step::Tune};
    if (run->state() == RunDocument::State::Planned) {
        description += (run->info().space->size() == 0
                            ? "There is no other candidate than "
                            : countText(run->info().space->size(), "candidate", "candidates") + " against ") +
                       phrase(*run, run->index().baseline(), "the baseline") +
                       (run->info().baseline != run->info().origin ? ", the table's row." : ".");
        return {{}, "Not tuned yet", description, {}, Tone::Plain, Step::Tune};
    }
    return run->state() == RunDocument::State::Ended && !run->isInterrupted() ? describeResult(target, *run)
                                                                              : describeUnfinished(target, *run);
}

} // namespace

QString comparisonText(const VersionComparison& comparison)
{
    using enum VersionComparison::Output;
    const QString version = QString("version %1").arg(comparison.version);
    if (comparison.output == Pending)
        return "Comparing it with " + version + "…";
    QString text = comparison.output == Same ? "Same output as " + version + "."
                   : comparison.output == Unknown
                       ? "The output was not compared with " + version + ": " + comparison.outputDetail + "."
                       : "Against " + version + ", " + comparison.outputDetail +
                             (comparison.output == Accepted ? ", as you accepted." : ".");
    // A time means nothing while the work may be wrong.
    if (comparison.speedup <= 0 || comparison.output == Differs)
        return text;
    const auto [low, high] = comparison.speedupInterval;
    text += low > 1    ? " " + ratioText(comparison.speedup) + " faster than it (" + intervalText({low, high}) + ")"
            : high < 1 ? " " + ratioText(1 / comparison.speedup) + " slower than it (" +
                             intervalText({1 / high, 1 / low}) + ")"
                       : " No measurable change of speed";
    return text + ", each at its best, timed in turns.";
}

VerdictText describeVerdict(const TargetDocument& target, const RunDocument* run)
{
    VerdictText text = describeState(target, run);
    text.subject = target.subject(run);
    return text;
}

} // namespace ndtune
