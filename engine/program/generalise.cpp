#include "engine/program/generalise.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/format.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/base/text.h"
#include "engine/capture/folder.h"
#include "engine/measure/statistics.h"
#include "engine/table/rulelookup.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <numeric>

namespace ndtune {

namespace {

/// How far a rule reaches from its row along each axis.
constexpr std::uint64_t ruleReach = 4;
/// A few samples cannot tell a smaller difference from noise.
constexpr double slowerFactor = 1.03;
constexpr double checkMs = 200;
constexpr double maxCheckSamples = 15;

/// A quarter of the row's global size along each axis, in whole groups of the row and of the program.
Size3 smallerSize(const Row& row, const Size3& step, bool pads)
{
    Size3 gws = row.gws;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t unit = std::lcm(step[axis], pads ? 1 : std::max<std::uint64_t>(row.lws[axis], 1));
        gws[axis] = std::min(gws[axis], std::max(unit, gws[axis] / ruleReach / unit * unit));
    }
    return gws;
}

/// A size a little below the row's, which the row's local size does not divide.
std::optional<Size3> awkwardSize(const Row& row, const Size3& step, bool pads)
{
    constexpr std::uint64_t maxSteps = 64;
    for (std::uint64_t steps = 1; steps <= maxSteps; ++steps) {
        Size3 gws = row.gws;
        bool divides = true;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (gws[axis] > 2 * steps * step[axis])
                gws[axis] -= steps * step[axis];
            divides = divides && gws[axis] % std::max<std::uint64_t>(row.lws[axis], 1) == 0;
        }
        if (!divides && (pads || localSizeByRule(row, gws)))
            return gws;
    }
    return std::nullopt;
}

/// The copy has no reference, so its baseline's output serves as one.
void writeSmallerProblem(const std::string& original, const std::string& path, const Size3& gws)
{
    const std::string captured = readText(original, 16 << 20);
    std::string text;
    for (const std::string_view line : splitLines(captured)) {
        if (line.starts_with("global = ")) {
            std::vector<std::string> sizes;
            for (std::size_t axis = 0; axis < split(line, ",").size(); ++axis)
                sizes.push_back(std::to_string(gws.at(axis)));
            text += formatText("global = [{}]\n", join(sizes, ", "));
        } else if (!line.starts_with("reference = ")) {
            text.append(line).append("\n");
        }
    }
    writePrivateFile(path, text);
}

} // namespace

CheckResult WinnerCheck::on(const TargetRequest& target, const Size3& lws) const
{
    RunInfo info = run.info;
    info.target = target;
    Configuration configuration = winner;
    configuration.lws = lws;
    if (configuration == info.origin)
        return CheckResult::NotSlower;
    const auto samples = static_cast<unsigned>(std::clamp(checkMs / run.result->baselineMs, 1.0, maxCheckSamples));
    const auto measurements = session.measure(info, {info.origin, configuration}, samples, timeoutSeconds, stop);
    if (stop.stop_requested())
        throw Stopped();
    std::array<std::vector<double>, 2> times;
    for (const Measurement& measurement : measurements) {
        const bool isCandidate = measurement.configuration != info.origin;
        const Status status = measurement.outcome.status;
        if (status != Status::Ok)
            return isCandidate && status != Status::LaunchError ? CheckResult::Wrong : CheckResult::Unknown;
        times[isCandidate].push_back(measurement.outcome.ms);
    }
    return median(times[1]) > slowerFactor * median(times[0]) ? CheckResult::Slower : CheckResult::NotSlower;
}

std::optional<SizeRule> checkedRule(const Row& row, const SizeRule& seen, const Size3& ownLws, const SizeChecker& check)
{
    const Size3 step = ownLws == driverChoice ? Size3{1, 1, 1} : ownLws;
    SizeRule rule{.keys = seen.keys, .fitsSize = true};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        rule.minGws[axis] = std::max<std::uint64_t>(std::min(seen.minGws[axis], row.gws[axis] / ruleReach), 1);
        rule.maxGws[axis] = std::max(seen.maxGws[axis], row.gws[axis] == 1 ? 1 : row.gws[axis] * ruleReach);
    }
    const bool pads = row.rewrite && row.rewrite->mapping.dimensions != 0;
    if (const Size3 gws = smallerSize(row, step, pads); gws != row.gws) {
        const CheckResult result = check(gws, row.lws);
        if (result == CheckResult::Wrong)
            return std::nullopt;
        for (std::size_t axis = 0; axis < 3 && result != CheckResult::NotSlower; ++axis)
            rule.minGws[axis] = (row.gws[axis] + 1) / 2;
    }
    Row fitting = row;
    fitting.rule = std::make_shared<const SizeRule>(rule);
    const auto gws = awkwardSize(fitting, step, pads);
    const CheckResult result =
        gws ? check(*gws, pads ? row.lws : *localSizeByRule(fitting, *gws)) : CheckResult::Unknown;
    if (result == CheckResult::Wrong)
        return std::nullopt;
    rule.fitsSize = result == CheckResult::NotSlower;
    return rule;
}

std::optional<SizeRule> WinnerCheck::ruleOfCapturedRow(const Row& row, const SizeRule& seen) const
{
    // Beside the original, so that it finds the same data.
    const std::string path = std::filesystem::path(run.info.target.target).replace_extension("smaller.toml");
    const std::unique_ptr<const char, int (*)(const char*)> removal(path.c_str(), std::remove);
    return checkedRule(row, seen, run.info.origin.lws, [&](const Size3& gws, const Size3& lws) {
        writeSmallerProblem(run.info.target.target, path, gws);
        return on({path}, lws);
    });
}

} // namespace ndtune
