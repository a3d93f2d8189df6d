#include "engine/program/optimizepage.h"

#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/text.h"

#include <algorithm>

namespace ndtune {

namespace {

Html timeBar(double ms, double longestMs, const char* style)
{
    return Html::element("span", "", {{"class", style}, {"style", formatText("width:{:.1f}rem", 10 * ms / longestMs)}});
}

} // namespace

Html htmlOfProgram(const OptimizeReport& report)
{
    double longestMs = 1e-9;
    for (const KernelReport& kernel : report.kernels)
        longestMs = std::max({longestMs, kernel.beforeMs, kernel.afterMs});
    std::vector<std::vector<Html>> rows;
    for (const KernelReport& kernel : report.kernels) {
        rows.push_back(
            {kernel.name, formatPercent(kernel.share),
             timeBar(kernel.beforeMs, longestMs, "bar") +
                 (kernel.outcome == KernelOutcome::Faster ? timeBar(kernel.afterMs, longestMs, "bar after") : ""),
             formatMilliseconds(kernel.beforeMs), formatMilliseconds(kernel.afterMs),
             outcomeTitle(kernel.outcome) + (kernel.detail.empty() ? "" : ": " + kernel.detail)});
    }
    Html times;
    const std::string timesText = programTimes(report);
    for (const std::string_view line : splitLines(timesText))
        times += Html::element("p", std::string(line));
    return Html::element("p", programVerdict(report), {{"class", report.hasGain() ? "verdict faster" : "verdict"}}) +
           times + htmlList(report.comparison.warnings) +
           htmlTable({"Kernel", "Share", "", "Before", "After", "Result"}, rows) +
           htmlPart("To run the program with the table",
                    report.commandLine.empty() ? Html() : Html::element("pre", report.commandLine));
}

} // namespace ndtune
