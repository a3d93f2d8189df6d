#include "engine/report/runreport.h"

#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/report/htmlmap.h"
#include "engine/report/htmlplots.h"
#include "engine/report/runwording.h"
#include "engine/rewrite/rewriteoutcome.h"
#include "engine/table/shownkey.h"

#include <algorithm>
#include <array>

namespace ndtune {

namespace {

using Rows = std::vector<std::vector<Html>>;

constexpr std::size_t listedFailures = 20;

std::string timeOrDash(double ms)
{
    return ms > 0 ? formatMilliseconds(ms) : "-";
}

Html timesTable(const Result& result, const Metric& metric)
{
    std::vector<std::string> header{"", "Configuration", "Time", "Slowest launch"};
    if (!metric.unit.empty())
        header.push_back(metric.unit);
    Rows rows;
    const auto add = [&](const char* role, const Configuration& configuration, double ms, double worstMs) {
        if (ms <= 0)
            return;
        rows.push_back({role, configurationName(configuration), formatMilliseconds(ms), timeOrDash(worstMs)});
        if (!metric.unit.empty())
            rows.back().emplace_back(formatText("{:.4g}", metric.work / ms * 1000));
    };
    // A size that the problem fixes is in no configuration.
    const bool isFixed = result.fixedSize && !result.stages.empty();
    add("Baseline", isFixed ? Configuration{result.stages[0].lws, 0, result.baseline.parameters} : result.baseline,
        result.baselineMs, result.baselineWorstMs);
    if (result.verdict == Verdict::Faster)
        add("Winner", result.best, result.bestMs, result.bestWorstMs);
    return htmlTable(header, rows);
}

Html checksOf(const Result& result)
{
    // In the order of Reference.
    constexpr std::array references{"the problem's reference file", "the problem's formula",
                                    "the output that was captured", "the baseline's output"};
    std::vector<std::string> lines;
    if (result.reference && result.isConclusive())
        lines.push_back(
            formatText("Output was compared with {}.", references.at(static_cast<std::size_t>(*result.reference))));
    else if (!result.reference)
        lines.emplace_back("This run does not record a check of the output.");
    for (const std::string& check : result.checksNotMade)
        lines.push_back("Not checked: " + check);
    lines.insert(lines.end(), result.warnings.begin(), result.warnings.end());
    return htmlList(lines);
}

std::string reportedFigure(const ExplainedSize::Figure& figure)
{
    if (figure.unit == "ms")
        return formatMilliseconds(figure.value);
    const bool isSuffix = figure.unit == "%" || figure.unit == "x";
    return (figure.value < 1000 ? formatText("{:.3g}", figure.value) : formatText("{:.0f}", figure.value)) +
           (isSuffix ? "" : " ") + figure.unit;
}

Html explanationsOf(const Result& result)
{
    Html findings;
    std::vector<std::string> header{""};
    std::vector<std::string> names;
    Rows rows;
    for (const ExplainedSize& size : result.explanations) {
        const std::string role = size.configuration == result.baseline ? "baseline" : "winner";
        std::vector<std::string> texts;
        for (const auto& finding : size.findings)
            texts.push_back(finding.text);
        if (!texts.empty())
            findings += Html::element("p", "With the " + role + ", " + configurationName(size.configuration) + ":") +
                        htmlList(texts);
        for (const auto& figure : size.figures) {
            const auto row = static_cast<std::size_t>(std::ranges::find(names, figure.name) - names.begin());
            if (row == names.size()) {
                names.push_back(figure.name);
                rows.emplace_back(result.explanations.size() + 1, "-").front() =
                    figure.label + (figure.modelled ? " (model)" : "");
            }
            rows[row][header.size()] = reportedFigure(figure);
        }
        header.push_back(role);
    }
    return findings + htmlTable(header, rows);
}

Html rewritesOf(const RewriteOutcome& outcome)
{
    Rows gains;
    for (const auto& contribution : outcome.contributions)
        gains.push_back({contribution.step, formatText("{:.2f}x", contribution.speedup)});
    std::vector<std::string> notes = outcome.terms;
    if (outcome.largestError)
        notes.push_back(formatText("The output differs from the original's by up to {:.3g}.", *outcome.largestError));
    for (const auto& refusal : outcome.refusals)
        notes.push_back(formatText("{} was refused{}: {}", toString(refusal.kind),
                                   refusal.line > 0 ? formatText(" at line {}", refusal.line) : "", refusal.reason));
    const Html launch = outcome.winner
                            ? Html::element("p", "Launch it with a global size of " + sizeText(outcome.gws) + ".")
                            : Html::element("p", "No rewrite beat the original kernel.");
    return htmlTable({"Rewrite", "What it adds"}, gains) + launch + htmlList(notes) + htmlPatch(outcome.patch);
}

Html failuresOf(const Run& run)
{
    Rows rows;
    std::size_t count = 0;
    for (const Trial& trial : run.trials()) {
        if (trial.status != Status::Ok && ++count <= listedFailures)
            rows.push_back({configurationName(trial.configuration), toString(trial.status), trial.detail});
    }
    const Html table = htmlTable({"Configuration", "Status", "Cause"}, rows);
    return count > listedFailures ? table + Html::element("p", formatText("And {} more.", count - listedFailures))
                                  : table;
}

Html setupOf(const Run& run)
{
    const RunInfo& info = run.info;
    Rows rows;
    const auto add = [&](const char* name, const std::string& value) {
        if (!value.empty() && value != "0")
            rows.push_back({name, value});
    };
    add("Device", info.device.name);
    add("Platform", info.device.platform);
    add("Driver", info.device.driver);
    add("Compute units", std::to_string(info.device.computeUnits));
    add("Key", shownKey(info.key, info.device.name));
    add("Settings", toString(info.sizes));
    add("Search", formatText("{} of {} configurations, in {} launches", run.trials().size(),
                             std::max(info.space->size(), run.trials().size()), run.launches()));
    return htmlTable({}, rows);
}

/// "blur, 1920x1080, on NVIDIA H100".
std::string titleOf(const RunInfo& info)
{
    return (info.kernel.empty() ? info.key : info.kernel) +
           (volume(info.rules.gws) > 0 ? ", " + sizeText(info.rules.gws) : "") +
           (info.device.name.empty() ? "" : ", on " + info.device.name);
}

Html sectionOf(const Run& run, const std::string& anchor)
{
    Html html = Html::element("h2", titleOf(run.info)) +
                Html::element("p", verdictSentence(run),
                              {{"class", "verdict " + (run.result ? toString(run.result->verdict) : "")}});
    if (run.result) {
        html += timesTable(*run.result, run.info.metric) + checksOf(*run.result) +
                htmlPart("Why", explanationsOf(*run.result));
        if (run.result->rewrite)
            html += htmlPart("Rewrites", rewritesOf(*run.result->rewrite));
    }
    html += htmlPart("Map", htmlMap(run)) + htmlPart("Ranking", rankingPlot(run)) +
            htmlPart("The search", progressPlot(run)) + htmlPart("Configurations that failed", failuresOf(run)) +
            htmlPart("Set-up", setupOf(run));
    return Html::element("section", html, {{"id", anchor}});
}

} // namespace

Html htmlPatch(const std::string& patch)
{
    Html lines;
    for (const auto line : splitLines(patch)) {
        const char* style = line.starts_with('+') ? "added" : line.starts_with('-') ? "removed" : "";
        lines += Html::element("span", std::string(line) + "\n", {{"class", style}});
    }
    return patch.empty() ? lines : Html::element("pre", lines);
}

Html htmlOfRuns(const std::vector<const Run*>& runs)
{
    Rows overview;
    Html sections;
    for (const Run* run : runs) {
        const std::string anchor = formatText("run{}", overview.size() + 1);
        overview.push_back({Html::element("a", titleOf(run->info), {{"href", "#" + anchor}}), verdictSentence(*run)});
        sections += sectionOf(*run, anchor);
    }
    return runs.size() > 1 ? htmlTable({"Search", "Verdict"}, overview) + sections : sections;
}

} // namespace ndtune
