#include "engine/program/capturedtuning.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/shellwords.h"
#include "engine/base/text.h"
#include "engine/capture/capture.h"
#include "engine/capture/kernelpatterns.h"
#include "engine/program/optimizereport.h"
#include "engine/session/capturetarget.h"
#include "engine/session/target.h"
#include "engine/table/limits.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

namespace ndtune {

namespace {

/// Finds the launch that a problem file is a copy of. Each capture is read once.
class CapturedLaunches {
public:
    /// Null for any other target.
    const CapturedLaunch* find(const TargetRequest& target)
    {
        const std::filesystem::path path = std::filesystem::absolute(target.target).lexically_normal();
        if (isCapturedProblem(path) && m_folders.insert(path.parent_path()).second) {
            for (const CapturedLaunch& launch : readCapture(path.parent_path()).launches)
                m_launches.emplace(launch.problemPath, launch);
        }
        const auto found = m_launches.find(path);
        return found != m_launches.end() ? &found->second : nullptr;
    }

private:
    std::set<std::string> m_folders;
    std::map<std::string, CapturedLaunch> m_launches;
};

/// One kernel's searches.
struct KernelRuns {
    KernelReport report;
    double largestMs = -1; ///< of the search that the report's detail is about
    std::size_t searches = 0;
};

std::string verdictDetail(const Result& result)
{
    if (result.verdict == Verdict::Faster || result.verdict == Verdict::FromTable)
        return toString(result.best) + (result.verdict == Verdict::FromTable ? ", from the table" : "");
    if (result.verdict == Verdict::NoGain)
        return result.fixedSize ? "its size is fixed" : "no measurable gain";
    return toString(result.verdict);
}

} // namespace

std::vector<TargetRequest> selectTargets(std::vector<TargetRequest> targets, const std::vector<std::string>& patterns,
                                         std::optional<std::uint64_t> top)
{
    CapturedLaunches launches;
    const auto isWanted = [&](const TargetRequest& target) {
        if (const CapturedLaunch* launch = launches.find(target))
            return matchesAnyPattern(patterns, launch->kernel);
        return std::ranges::any_of(describeTarget(target).stages,
                                   [&](const auto& stage) { return matchesAnyPattern(patterns, stage.kernel); });
    };
    if (!patterns.empty() && std::erase_if(targets, std::not_fn(isWanted)) != 0 && targets.empty())
        throw InputError("no kernel matches " + inQuotes(join(patterns, " ")));
    if (!top)
        return targets;
    std::ranges::stable_sort(targets, std::greater(), [&](const TargetRequest& target) {
        const CapturedLaunch* launch = launches.find(target);
        return launch != nullptr ? launch->steadyMs() : 0;
    });
    targets.resize(std::min<std::uint64_t>(targets.size(), *top));
    return targets;
}

std::vector<std::string> tuningSummary(const std::vector<Run>& runs, const std::string& table)
{
    CapturedLaunches launches;
    std::map<std::string, KernelRuns> byName;
    std::size_t faster = 0;
    std::size_t ownSizes = 0;
    bool isCaptured = false;
    for (const Run& run : runs) {
        const Result& result = *run.result;
        const CapturedLaunch* launch = launches.find(run.info.target);
        const double count = launch != nullptr ? static_cast<double>(launch->count) : 1;
        const double beforeMs = result.baselineMs > 0 ? count * result.baselineMs
                                : launch != nullptr   ? launch->steadyMs()
                                                      : 0;
        KernelRuns& kernel = byName[run.info.kernel];
        kernel.report.beforeMs += beforeMs;
        kernel.report.afterMs += result.baselineMs > 0 && result.bestMs > 0 ? count * result.bestMs : beforeMs;
        ++kernel.searches;
        if (beforeMs > kernel.largestMs) {
            kernel.largestMs = beforeMs;
            kernel.report.detail = verdictDetail(result);
        }
        isCaptured = isCaptured || launch != nullptr;
        faster += result.verdict == Verdict::Faster;
        ownSizes += result.verdict == Verdict::Faster && launch != nullptr && launch->lws != driverChoice;
    }
    std::vector<KernelReport> kernels;
    double beforeMs = 0;
    double afterMs = 0;
    for (auto& [name, kernel] : byName) {
        kernel.report.name = name;
        kernel.report.detail += kernel.searches > 1 ? formatText(" at the costliest of {} sizes", kernel.searches) : "";
        beforeMs += kernel.report.beforeMs;
        afterMs += kernel.report.afterMs;
        kernels.push_back(kernel.report);
    }
    if (afterMs <= 0)
        return {};
    for (KernelReport& kernel : kernels)
        kernel.share = kernel.beforeMs / beforeMs;
    std::ranges::stable_sort(kernels, std::greater(), &KernelReport::share);

    std::vector<std::string> lines = kernelTable(kernels);
    lines.insert(lines.begin(), "");
    lines.push_back(formatText("{} of {} {} found a gain. Total: {} to {}, {:.2f}x{}.", faster, runs.size(),
                               runs.size() == 1 ? "search" : "searches", formatMilliseconds(beforeMs),
                               formatMilliseconds(afterMs), beforeMs / afterMs, isCaptured ? " in the replays" : ""));
    if (ownSizes != 0 && !table.empty())
        lines.push_back(
            formatText("{} would replace a size that the program chose; '{}' allows that for the keys that match.",
                       countOf(ownSizes), joinShellWords({"ndtune", "table", "override", table, "PATTERN"})));
    if (faster != 0 && isCaptured && !table.empty())
        lines.push_back("Check it in the program: " +
                        joinShellWords({"ndtune", "apply", "--table", table, "--compare", "--", "PROGRAM"}));
    return lines;
}

} // namespace ndtune
