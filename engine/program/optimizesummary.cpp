#include "engine/base/alignment.h"
#include "engine/base/figuretext.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/program/optimizeobserver.h"
#include "engine/program/optimizewording.h"
#include "engine/table/limits.h"

#include <algorithm>

namespace ndtune {

namespace {

/// So that the report fits one screen.
constexpr std::size_t shownKernels = 14;
/// A long report does not list a kernel with less that was not tuned.
constexpr double minorShare = 0.02;
/// Below this share of the wall time, no gain in the kernels will be felt.
constexpr double feltShareOfWall = 0.1;

std::vector<std::string> kernelCells(const KernelReport& kernel)
{
    const bool gains = kernel.afterMs > 0 && kernel.afterMs != kernel.beforeMs;
    const bool isTimed = kernel.beforeMs > 0;
    return {formatText("{:>5}", isTimed ? formatPercent(kernel.share) : "-"),
            kernel.name,
            isTimed ? formatMilliseconds(kernel.beforeMs) : "-",
            gains ? formatMilliseconds(kernel.afterMs) : "-",
            gains ? formatText("{:.2f}x", kernel.beforeMs / kernel.afterMs) : "-",
            kernel.detail};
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
        const bool isMinor =
            kernel.outcome == KernelOutcome::Skipped && kernel.share < minorShare && kernels.size() > shownKernels / 2;
        if (rows.size() <= shownKernels && !isMinor) {
            rows.push_back(kernelCells(kernel));
        } else {
            ++hidden;
            hiddenShare += kernel.share;
        }
    }
    std::vector<std::string> lines = alignColumns(rows);
    if (hidden != 0)
        lines.push_back(formatText("{:>5}  {} more, which --json lists", formatPercent(hiddenShare), hidden));
    return lines;
}

std::vector<std::string> profileSummary(const OptimizeReport& report)
{
    double deviceMs = 0;
    for (const KernelReport& kernel : report.kernels)
        deviceMs += kernel.beforeMs;
    if (deviceMs <= 0)
        return {formatText("The driver gives no usable times for the program's {}, so nothing can be tuned.",
                           countOf(report.kernels.size(), "kernel"))};
    std::vector<std::string> lines{
        formatText("{} {} {}, which is {} of the wall time.{}", countOf(report.kernels.size(), "kernel"),
                   report.kernels.size() == 1 ? "takes" : "take", formatMilliseconds(deviceMs),
                   formatPercent(report.kernelShareOfWall),
                   report.kernelShareOfWall < feltShareOfWall ? " Faster kernels will hardly shorten this run." : "")};
    for (const KernelReport& kernel : report.kernels) {
        if (kernel.outcome == KernelOutcome::OutOfReach)
            lines.push_back(
                formatText("Out of reach: {} ({}): {}", kernel.name, formatPercent(kernel.share), kernel.detail));
    }
    return lines;
}

std::vector<std::string> optimizeSummary(const OptimizeReport& report)
{
    if (report.comparison.stopped || !report.comparison.failure.empty())
        return {programVerdict(report)};
    std::vector<std::string> lines = kernelTable(report.kernels);
    lines.emplace_back();
    lines.push_back(programVerdict(report));
    if (!report.hasGain())
        return lines;
    const std::string times = programTimes(report);
    for (const std::string_view line : splitLines(times))
        lines.emplace_back(line);
    lines.push_back("Run it with: " + report.commandLine);
    return lines;
}

} // namespace ndtune
