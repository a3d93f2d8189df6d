#include "engine/base/alignment.h"
#include "engine/base/format.h"
#include "engine/capture/summary.h"
#include "engine/program/optimizeobserver.h"
#include "engine/table/limits.h"

#include <algorithm>

namespace ndtune {

namespace {

/// So that the report fits one screen.
constexpr std::size_t shownKernels = 14;
/// Below this share of the wall time, no gain in the kernels will be felt.
constexpr double feltShareOfWall = 0.1;

std::string percentText(double share)
{
    return share > 0 && share < 0.0095 ? formatText("{:.1f}%", 100 * share) : formatText("{:.0f}%", 100 * share);
}

std::vector<std::string> kernelCells(const KernelReport& kernel)
{
    const bool gains = kernel.afterMs > 0 && kernel.afterMs != kernel.beforeMs;
    return {formatText("{:>5}", percentText(kernel.share)),
            kernel.name,
            formatMilliseconds(kernel.beforeMs),
            gains ? formatMilliseconds(kernel.afterMs) : "-",
            gains ? formatText("{:.2f}x", kernel.beforeMs / kernel.afterMs) : "-",
            kernel.detail};
}

std::string wholeGain(const char* measure, const ComparedTime& time)
{
    if (time.verdict == "unmeasured")
        return formatText("{}: not measured", measure);
    return formatText("{}: {} to {}, {} ({:.2f} to {:.2f})", measure, formatMilliseconds(time.withoutMeanMs),
                      formatMilliseconds(time.withMeanMs),
                      time.verdict == "faster"   ? formatText("{:.2f}x faster", time.speedup)
                      : time.verdict == "slower" ? formatText("{:.2f}x slower", 1 / time.speedup)
                                                 : "no measurable gain",
                      time.speedupInterval[0], time.speedupInterval[1]);
}

} // namespace

std::string toString(const OptimizeProgress& progress)
{
    const std::string place =
        progress.count == 0 ? std::to_string(progress.number) : formatText("{} of {}", progress.number, progress.count);
    const std::string left = progress.secondsLeft ? formatText(", about {:.0f} s left", *progress.secondsLeft) : "";
    switch (progress.step) {
    case OptimizeStep::Profile:
        return formatText("Profiling the program (run {})", place);
    case OptimizeStep::Capture:
        return "Capturing a few launches of each kernel";
    case OptimizeStep::Tune:
        return formatText("Tuning {} ({}){}", progress.kernel, place, left);
    case OptimizeStep::Generalise:
        return formatText("Checking {} at other sizes ({})", progress.kernel, place);
    case OptimizeStep::Confirm:
        break;
    }
    return formatText("Confirming in the program (run {})", place);
}

std::vector<std::string> kernelTable(const std::vector<KernelReport>& kernels)
{
    std::vector<std::vector<std::string>> rows{{"share", "kernel", "before", "after", "gain", "how, or why not"}};
    std::size_t hidden = 0;
    double hiddenShare = 0;
    for (const KernelReport& kernel : kernels) {
        const bool isMinor = kernel.outcome == KernelOutcome::Skipped && kernels.size() > shownKernels / 2;
        if (rows.size() <= shownKernels && !isMinor) {
            rows.push_back(kernelCells(kernel));
        } else {
            ++hidden;
            hiddenShare += kernel.share;
        }
    }
    std::vector<std::string> lines = alignColumns(rows);
    if (hidden != 0)
        lines.push_back(formatText("{:>5}  {} more, which --json lists", percentText(hiddenShare), hidden));
    return lines;
}

std::vector<std::string> profileSummary(const OptimizeReport& report)
{
    double deviceMs = 0;
    for (const KernelReport& kernel : report.kernels)
        deviceMs += kernel.beforeMs;
    std::vector<std::string> lines{
        formatText("{} {} {}, which is {} of the wall time.{}", countOf(report.kernels.size(), "kernel"),
                   report.kernels.size() == 1 ? "takes" : "take", formatMilliseconds(deviceMs),
                   percentText(report.kernelShareOfWall),
                   report.kernelShareOfWall < feltShareOfWall ? " Faster kernels will hardly shorten this run." : "")};
    for (const KernelReport& kernel : report.kernels) {
        if (kernel.outcome == KernelOutcome::OutOfReach)
            lines.push_back(
                formatText("Out of reach: {} ({}): {}", kernel.name, percentText(kernel.share), kernel.detail));
    }
    return lines;
}

std::vector<std::string> optimizeSummary(const OptimizeReport& report)
{
    const Comparison& comparison = report.comparison;
    if (!comparison.failure.empty())
        return {"Nothing was saved: " + comparison.failure};
    if (comparison.stopped)
        return {"Stopped, and the table is unchanged. The same command resumes."};
    std::vector<std::string> lines = kernelTable(report.kernels);
    lines.emplace_back();
    if (report.commandLine.empty()) {
        lines.push_back(formatText("No kernel became faster, so {} has no new rows.", report.tablePath));
        return lines;
    }
    lines.push_back(wholeGain("Device time", comparison.device));
    lines.push_back(wholeGain("Wall time  ", comparison.wall));
    lines.push_back(formatText("{} runs each way, with 95% intervals. {}", comparison.wall.withMs.size(),
                               comparison.sameOutput == true ? "The output is the same."
                               : comparison.sameOutput       ? "The output differs."
                                                             : "The output was checked only in the replays."));
    lines.push_back("Run it with: " + report.commandLine);
    return lines;
}

} // namespace ndtune
