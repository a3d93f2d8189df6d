#include "engine/program/optimizewording.h"

#include "engine/base/figuretext.h"
#include "engine/base/format.h"

#include <array>

namespace ndtune {

namespace {

std::string timeLine(const char* measure, const ComparedTime& time)
{
    if (time.verdict == TimeVerdict::Unmeasured)
        return formatText("{}: not measured\n", measure);
    const bool isSlower = time.verdict == TimeVerdict::Slower;
    const auto [low, high] = time.speedupInterval;
    return formatText("{}: {} to {}, {} ({:.2f} to {:.2f})\n", measure, formatMilliseconds(time.withoutMeanMs),
                      formatMilliseconds(time.withMeanMs),
                      time.verdict == TimeVerdict::Faster ? formatText("{:.2f}x faster", time.speedup)
                      : isSlower                          ? formatText("{:.2f}x slower", 1 / time.speedup)
                                                          : "no measurable gain",
                      isSlower ? 1 / high : low, isSlower ? 1 / low : high);
}

} // namespace

std::string programVerdict(const OptimizeReport& report)
{
    const Comparison& comparison = report.comparison;
    if (comparison.stopped)
        return "Stopped, and the table is unchanged. Start it again to resume.";
    if (!comparison.failure.empty())
        return "Nothing was saved: " + comparison.failure;
    if (report.kernels.empty())
        return "The program launched no OpenCL kernel.";
    if (!report.hasGain())
        return "No kernel became measurably faster in the program, so the table has no new rows.";
    return formatText("{} {}",
                      comparison.device.verdict == TimeVerdict::Faster
                          ? formatText("The kernels are {:.2f}x faster.", comparison.device.speedup)
                          : "Some kernels are faster, but the total is within the noise.",
                      !comparison.sameOutput   ? "The output was checked only in the replays."
                      : *comparison.sameOutput ? "The output is the same."
                                               : "The output differs.");
}

std::string programTimes(const OptimizeReport& report)
{
    if (report.kernelShareOfWall <= 0)
        return {};
    const Comparison& comparison = report.comparison;
    std::string text;
    if (report.hasGain() && !comparison.wall.withMs.empty())
        text = timeLine("Device time", comparison.device) + timeLine("Wall time", comparison.wall) +
               formatText("{} runs each way, with 95% intervals. ", comparison.wall.withMs.size());
    return text + formatText("Kernels were {} of the wall time.", formatPercent(report.kernelShareOfWall));
}

std::string outcomeTitle(KernelOutcome outcome)
{
    // In the order of KernelOutcome.
    constexpr std::array titles{"Waiting",        "Faster",       "No gain",      "Not confirmed",
                                "Changed output", "Inconclusive", "Out of reach", "Skipped"};
    return titles.at(static_cast<std::size_t>(outcome));
}

} // namespace ndtune
