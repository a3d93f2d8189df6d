#include "engine/program/winnercheck.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/measure/statistics.h"
#include "engine/problem/problem.h"
#include "engine/session/loading.h"

#include <algorithm>
#include <array>
#include <memory>

namespace ndtune {

namespace {

/// A few samples cannot tell a smaller difference from noise.
constexpr double slowerFactor = 1.03;
constexpr double checkMs = 200;
constexpr double maxCheckSamples = 15;

/// The copy has no reference, so its baseline's output serves as one.
std::shared_ptr<const Problem> withGlobalSize(const Problem& captured, const Size3& gws)
{
    FileStore files = captured.files;
    std::string text;
    for (const std::string_view line : splitLines(*files.files().at(captured.path).bytes)) {
        if (line.starts_with("global = ")) {
            std::vector<std::string> sizes;
            for (std::size_t axis = 0; axis < split(line, ",").size(); ++axis)
                sizes.push_back(std::to_string(gws.at(axis)));
            text += formatText("global = [{}]\n", join(sizes, ", "));
        } else if (!line.starts_with("reference = ")) {
            text.append(line).append("\n");
        }
    }
    files.add(captured.path, text);
    return std::make_shared<const Problem>(
        loadProblem({captured.path, captured.settings, captured.inputs}, std::move(files)));
}

} // namespace

WinnerCheck::Measured WinnerCheck::on(const TargetRequest& target, const Size3& lws) const
{
    RunInfo info = run.info;
    info.target = target;
    Configuration configuration = winner;
    configuration.lws = lws;
    if (configuration == info.origin)
        return {CheckResult::NotSlower, 1};
    const auto samples = static_cast<unsigned>(std::clamp(checkMs / run.result->baselineMs, 1.0, maxCheckSamples));
    const auto measurements = session.measure(info, {info.origin, configuration}, samples, timeoutSeconds, stop);
    if (stop.stop_requested())
        throw Stopped();
    std::array<std::vector<double>, 2> times;
    for (const Measurement& measurement : measurements) {
        const bool isCandidate = measurement.configuration != info.origin;
        const Status status = measurement.outcome.status;
        if (status != Status::Ok)
            return {isCandidate && status != Status::LaunchError ? CheckResult::Wrong : CheckResult::Unknown};
        times[isCandidate].push_back(measurement.outcome.ms);
    }
    const double speedup = median(times[0]) / median(times[1]);
    return {speedup * slowerFactor < 1 ? CheckResult::Slower : CheckResult::NotSlower, speedup};
}

std::optional<SizeRule> WinnerCheck::ruleOfCapturedRow(const Row& row, const SizeRule& seen) const
{
    const auto captured = loadTarget(run.info.target);
    return checkedRule(row, seen, run.info.origin.lws, [&](const Size3& gws, const Size3& lws) {
        return on({.target = run.info.target.target, .problem = withGlobalSize(*captured, gws)}, lws).result;
    });
}

} // namespace ndtune
