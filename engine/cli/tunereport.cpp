#include "engine/cli/tunereport.h"

#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/cli/console.h"
#include "engine/cli/explainreport.h"
#include "engine/cli/rewritereport.h"
#include "engine/session/rows.h"
#include "engine/table/limits.h"

#include <array>
#include <map>

namespace ndtune {

namespace {

constexpr std::size_t shownTies = 4;

std::string nameOf(const Configuration& configuration, const Result& result)
{
    if (configuration != Configuration())
        return toString(configuration);
    const bool fixed =
        result.stages.size() == 1 && result.best == configuration && result.stages.front().lws != driverChoice;
    return fixed ? toString(result.stages.front().lws) : "the driver's choice {0,0,0}";
}

std::string timeOf(double ms, const Metric& metric)
{
    if (metric.unit.empty() || ms <= 0)
        return formatMilliseconds(ms);
    const double rate = metric.work / ms * 1000;
    return formatText("{}, {} {}", formatMilliseconds(ms),
                      rate < 1000 ? formatText("{:.4g}", rate) : formatText("{:.0f}", rate), metric.unit);
}

void printFailures(const Run& run)
{
    std::map<Status, std::pair<std::size_t, const Trial*>> failures;
    for (const Trial& trial : run.trials()) {
        if (trial.status != Status::Ok)
            ++failures.try_emplace(trial.status, 0, &trial).first->second.first;
    }
    for (const auto& [status, found] : failures) {
        const auto& [count, first] = found;
        const auto lines = splitLines(first->detail);
        const std::string detail =
            lines.empty() ? "" : ": " + std::string(lines[0]) + (lines.size() > 1 ? " " + std::string(lines[1]) : "");
        printLine(formatText("  {}: {}{}{}", toString(status), count > 1 ? formatText("{}, such as ", count) : "",
                             toString(first->configuration), detail));
    }
}

void printWorstLaunches(const Result& result)
{
    if (result.bestWorstMs <= 0)
        return;
    if (result.verdict != Verdict::Faster)
        return printLine("  worst launch " + formatMilliseconds(result.bestWorstMs));
    printLine(formatText("  worst launch {}, against {}", formatMilliseconds(result.bestWorstMs),
                         formatMilliseconds(result.baselineWorstMs)));
}

void printVerdict(const Run& run)
{
    constexpr std::array reasons{"the kernel did no work that a check could see", "the output is not finite",
                                 "the sizes disagree", "nothing could be compared", "too noisy to tell"};
    const Result& result = *run.result;
    const Metric& metric = run.info.metric;
    const std::string best = nameOf(result.best, result);
    if (result.verdict == Verdict::Inconclusive) {
        printLine(formatText("{}: inconclusive: {}; no row is saved or changed", run.info.key,
                             reasons.at(static_cast<std::size_t>(result.reason.value_or(Reason::NothingCompared)))));
        return printLine("  " + result.advice);
    }
    if (result.verdict == Verdict::Faster) {
        printLine(formatText("{}: {} is {}x faster (95% interval {} to {}){}", run.info.key, best,
                             formatRatio(result.speedup), formatRatio(result.speedupInterval[0]),
                             formatRatio(result.speedupInterval[1]), result.reference ? ", output verified" : ""));
        printLine(formatText("  {}, against {} for {}", timeOf(result.bestMs, metric),
                             timeOf(result.baselineMs, metric), nameOf(result.baseline, result)));
    } else if (result.rewrite && result.best != result.baseline) {
        printLine(formatText("{}: {} is not measurably faster", run.info.key, best));
        printLine(formatText("  {}, against {} for {}", timeOf(result.bestMs, metric),
                             timeOf(result.baselineMs, metric), nameOf(result.baseline, result)));
    } else {
        const char* fixed = run.trials().size() > 1 ? "the size is fixed, since no other that was tried works"
                                                    : "the size is fixed, so there is nothing to search";
        printLine(formatText("{}: {}; {} stays{}", run.info.key,
                             result.stopped     ? "stopped"
                             : result.fixedSize ? fixed
                                                : "no measurable gain",
                             best, result.bestMs > 0 ? ", at " + timeOf(result.bestMs, metric) : ""));
    }
    printWorstLaunches(result);
    constexpr std::array references{"the reference file", "the formula", "the captured output",
                                    "the baseline's output"};
    if (result.reference && !result.stopped)
        printLine(formatText("  checked against {}", references.at(static_cast<std::size_t>(*result.reference))));
}

} // namespace

void printRun(const Run& run)
{
    const Result& result = *run.result;
    const Overheads& spent = run.overheads();
    const bool live = spent.checkMs > 0; // A replay has no output, and builds nothing.
    if (result.verdict == Verdict::Failed)
        return printLine(run.info.key + ": failed");
    if (result.verdict == Verdict::FromTable)
        return printLine(
            formatText("{}: {}, from the table; --retune searches again", run.info.key, nameOf(result.best, result)));

    printVerdict(run);
    printFirstFinding(result);
    printRewrites(result);
    for (const std::string& check : result.checksNotMade)
        printLine("  not checked: " + check);
    for (const StageLaunch& stage : result.stages) {
        if (result.stages.size() > 1)
            printLine(formatText("  {}: global {}, local {}", stage.key, toString(stage.gws), toString(stage.lws)));
    }
    if (!result.ties.empty()) {
        std::vector<std::string> ties;
        for (std::size_t index = 0; index < std::min(result.ties.size(), shownTies); ++index)
            ties.push_back(toString(result.ties[index]));
        printLine(formatText("  ties: {}{}", join(ties, ", "),
                             result.ties.size() > shownTies ? formatText(" and {} more", result.ties.size() - shownTies)
                                                            : ""));
    }
    if (isAboveKernelLimit(run.info, result.stages.size() == 1 ? result.stages.front().lws : result.best.lws))
        printLine(formatText("  it launches, but is above the kernel's reported limit of {}, so ACL would drop it",
                             run.info.kernelInfo.maxGroupSize));
    printFailures(run);
    printLine(formatText("  {} and {} launch{} in {}", countOf(run.trials().size(), "configuration"), run.launches(),
                         run.launches() == 1 ? "" : "es", formatMilliseconds(result.seconds * 1000)));
    if (live)
        printLine(formatText("  not timed: builds {}, first launches {}, transfers {}, checks {}",
                             formatMilliseconds(spent.buildMs), formatMilliseconds(spent.firstLaunchMs),
                             formatMilliseconds(spent.transferMs), formatMilliseconds(spent.checkMs)));
}

void printPipelines(const std::vector<Run>& runs)
{
    for (auto first = runs.begin(), end = first; first != runs.end(); first = end) {
        double before = 0;
        double after = 0;
        bool timed = true;
        for (; end != runs.end() && end->info.target == first->info.target &&
               (end == first || end->info.key != first->info.key);
             ++end) {
            before += end->result->baselineMs;
            after += end->result->bestMs;
            timed = timed && end->result->bestMs > 0 && end->result->baselineMs > 0;
        }
        if (end - first < 2 || !timed)
            continue;
        std::vector<std::vector<std::string>> rows{{"stage", "before", "after", "share", "local size"}};
        for (auto run = first; run != end; ++run) {
            const Result& result = *run->result;
            rows.push_back({join(run->info.stages, "+"), formatMilliseconds(result.baselineMs),
                            formatMilliseconds(result.bestMs), formatText("{:.0f}%", 100 * result.bestMs / after),
                            toString(result.best)});
        }
        rows.push_back({"total", formatMilliseconds(before), formatMilliseconds(after), "",
                        formatText("{:.2f}x", before / after)});
        printLine("");
        printColumns(rows);
    }
}

} // namespace ndtune
