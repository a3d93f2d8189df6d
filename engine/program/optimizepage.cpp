#include "engine/program/optimizepage.h"

#include "engine/base/format.h"

#include <algorithm>
#include <array>

namespace ndtune {

namespace {

bool hasGain(const OptimizeReport& report)
{
    return std::ranges::count(report.kernels, KernelOutcome::Faster, &KernelReport::outcome) > 0;
}

Html timeBar(double ms, double longestMs, const char* style)
{
    return Html::element("span", "", {{"class", style}, {"style", formatText("width:{:.1f}rem", 10 * ms / longestMs)}});
}

} // namespace

std::string programVerdict(const OptimizeReport& report)
{
    const Comparison& comparison = report.comparison;
    if (comparison.stopped)
        return "Stopped. The table is unchanged; start again to resume.";
    if (!comparison.failure.empty())
        return "The program failed: " + comparison.failure;
    if (report.kernels.empty())
        return "The program launched no OpenCL kernel.";
    if (!hasGain(report))
        return "No kernel became measurably faster in the program.";
    const auto [least, most] = comparison.device.speedupInterval;
    const std::string gain = least > 1 ? formatText("The kernels are {:.2f}x faster", comparison.device.speedup)
                                       : "Some kernels are faster, but the total is within the noise";
    return formatText("{} (95% interval {:.2f} to {:.2f}). {}", gain, least, most,
                      !comparison.sameOutput   ? "The program's output could not be compared."
                      : *comparison.sameOutput ? "The output is the same."
                                               : "The output differs.");
}

std::string programTimes(const OptimizeReport& report)
{
    if (report.kernels.empty())
        return {};
    const std::string share = formatText("Kernels are {:.0f}% of the wall time.", 100 * report.kernelShareOfWall);
    const ComparedTime& device = report.comparison.device;
    const ComparedTime& wall = report.comparison.wall;
    if (!hasGain(report) || device.withMeanMs <= 0)
        return share;
    return formatText(
        "Device time: {} before, {} after. Wall time: {} before, {} after ({:.2f}x, {:.2f} to {:.2f}). {}",
        formatMilliseconds(device.withoutMeanMs), formatMilliseconds(device.withMeanMs),
        formatMilliseconds(wall.withoutMeanMs), formatMilliseconds(wall.withMeanMs), wall.speedup,
        wall.speedupInterval[0], wall.speedupInterval[1], share);
}

std::string outcomeTitle(KernelOutcome outcome)
{
    // In the order of KernelOutcome.
    constexpr std::array titles{"Waiting",        "Faster",       "No gain",      "Not confirmed",
                                "Changed output", "Inconclusive", "Out of reach", "Skipped"};
    return titles.at(static_cast<std::size_t>(outcome));
}

Html htmlOfProgram(const OptimizeReport& report)
{
    double longestMs = 1e-9;
    for (const KernelReport& kernel : report.kernels)
        longestMs = std::max({longestMs, kernel.beforeMs, kernel.afterMs});
    std::vector<std::vector<Html>> rows;
    for (const KernelReport& kernel : report.kernels) {
        rows.push_back(
            {kernel.name, formatText("{:.0f}%", 100 * kernel.share),
             timeBar(kernel.beforeMs, longestMs, "bar") +
                 (kernel.outcome == KernelOutcome::Faster ? timeBar(kernel.afterMs, longestMs, "bar after") : ""),
             formatMilliseconds(kernel.beforeMs), formatMilliseconds(kernel.afterMs),
             outcomeTitle(kernel.outcome) + (kernel.detail.empty() ? "" : ": " + kernel.detail)});
    }
    return Html::element("p", programVerdict(report), {{"class", hasGain(report) ? "verdict faster" : "verdict"}}) +
           Html::element("p", programTimes(report)) + htmlList(report.comparison.warnings) +
           htmlTable({"Kernel", "Share", "", "Before", "After", "Result"}, rows) +
           htmlPart("To run the program with the table",
                    report.commandLine.empty() ? Html() : Html::element("pre", report.commandLine));
}

} // namespace ndtune
