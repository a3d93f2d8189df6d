#include "engine/capture/summary.h"

#include "engine/base/alignment.h"
#include "engine/base/format.h"

#include <algorithm>
#include <set>

namespace ndtune {

namespace {

using Lines = std::vector<std::string>;

std::string counted(std::uint64_t count, const char* one, const char* many)
{
    return formatText("{} {}", count, count == 1 ? one : many);
}

/// Indented, in aligned columns.
void addRows(Lines& lines, std::vector<Lines> rows, std::size_t maxRows)
{
    const std::size_t left = rows.size() - std::min(rows.size(), maxRows);
    rows.resize(rows.size() - left);
    for (const std::string& line : alignColumns(rows))
        lines.push_back("  " + line);
    if (left != 0)
        lines.push_back(formatText("  and {} more, which --json lists", left));
}

std::string outcomeOf(const CapturedLaunch& launch)
{
    const std::string size = sizeText(launch.rowLws, launch.dimensions) + (launch.ruleKey.empty() ? "" : " by rule");
    if (launch.use == RowUse::Refused)
        return size + ": " + launch.whyRefused;
    if (launch.use != RowUse::Applied)
        return "no row";
    if (launch.changedCount == 0)
        return size + ", as without the table";
    return launch.rowLws == launch.lws ? size + ", with the row's batch size modifier or rewritten kernel"
                                       : size + " in place of " + sizeText(launch.lws, launch.dimensions);
}

Lines timeRow(const char* name, const ComparedTime& time)
{
    if (time.verdict == TimeVerdict::Unmeasured)
        return {name, "not measured"};
    const auto withInterval = [](double ms, const std::array<double, 2>& interval) {
        return formatText("{} ({} to {})", formatMilliseconds(ms), formatMilliseconds(interval[0]),
                          formatMilliseconds(interval[1]));
    };
    return {name, withInterval(time.withoutMeanMs, time.withoutInterval),
            withInterval(time.withMeanMs, time.withInterval),
            formatText("{:.2f}x ({:.2f} to {:.2f})", time.speedup, time.speedupInterval[0], time.speedupInterval[1])};
}

std::string conclusion(const Comparison& comparison)
{
    if (comparison.sameOutput == false)
        return "Do not use this table: with it the program's output differs. In " + comparison.outputDifference + ".";
    if (std::ranges::none_of(comparison.applied.launches, &CapturedLaunch::changedCount))
        return "No gain: the table changed no launch of this program.";
    const auto phrase = [](const ComparedTime& time, const char* measure) {
        if (time.verdict == TimeVerdict::Faster)
            return formatText("is {:.2f}x faster in {}", time.speedup, measure);
        if (time.verdict == TimeVerdict::Slower)
            return formatText("is {:.2f}x slower in {}", 1 / time.speedup, measure);
        return formatText("shows no measurable gain in {}", measure);
    };
    if (comparison.device.verdict == TimeVerdict::NoGain && comparison.wall.verdict == TimeVerdict::NoGain)
        return "No measurable gain, in device time or in wall time.";
    const bool gains =
        comparison.device.verdict == TimeVerdict::Faster || comparison.wall.verdict == TimeVerdict::Faster;
    return formatText("{} the table, the program {} and {}.", gains ? "With" : "No gain: with",
                      phrase(comparison.device, "device time"), phrase(comparison.wall, "wall time"));
}

} // namespace

Lines captureSummary(const Capture& capture, std::size_t maxRows)
{
    if (const auto why = capture.whyEmpty())
        return {*why};
    std::vector<Lines> rows{{"share", "count", "device time", "kernel", "global", "local", "problem"}};
    std::uint64_t count = 0;
    std::uint64_t replayable = 0;
    for (const CapturedLaunch& launch : capture.launches) {
        count += launch.count;
        replayable += !launch.problemPath.empty();
        const std::string offset = launch.offset == Size3{} ? "" : " at " + sizeText(launch.offset, launch.dimensions);
        rows.push_back({launch.deviceMs > 0 ? formatText("{:5.1f}%", launch.share * 100) : "-",
                        std::to_string(launch.count), launch.deviceMs > 0 ? formatMilliseconds(launch.deviceMs) : "-",
                        launch.kernel, sizeText(launch.gws, launch.dimensions) + offset,
                        sizeText(launch.lws, launch.dimensions),
                        launch.problemPath.empty() ? "none: " + launch.whyNotReplayed : launch.configId + ".toml"});
    }
    const std::string time =
        capture.deviceMs() > 0 ? formatText(" in {} of device time", formatMilliseconds(capture.deviceMs())) : "";
    Lines lines{formatText("{}{}: {} distinct, {} replayable", counted(count, "launch", "launches"), time,
                           capture.launches.size(), replayable)};
    addRows(lines, std::move(rows), std::max(maxRows, maxRows + 1));
    return lines;
}

Lines applySummary(const Capture& capture, std::size_t maxRows)
{
    if (const auto why = capture.whyEmpty())
        return {*why};
    std::vector<Lines> rows;
    // Returns the number of rows, since one with a rule serves many launches.
    const auto list = [&](RowUse use, bool changed, const char* label) {
        std::set<std::pair<std::string, std::string>> keys;
        for (const CapturedLaunch& launch : capture.launches) {
            if (launch.use != use || (use == RowUse::Applied && (launch.changedCount != 0) != changed))
                continue;
            keys.emplace(launch.ruleKey.empty() ? launch.key : launch.ruleKey, launch.device);
            rows.push_back({label, launch.key, counted(launch.count, "launch", "launches"), outcomeOf(launch)});
        }
        return keys.size();
    };
    const std::size_t refused = list(RowUse::Refused, false, "refused");
    const std::size_t applied = list(RowUse::Applied, true, "applied");
    const std::size_t missed = list(RowUse::Missed, false, "missed");
    const std::size_t idle = list(RowUse::Applied, false, "unchanged");
    Lines lines{formatText("{} applied, {} missed, {} refused{}", counted(applied, "row", "rows"), missed, refused,
                           idle == 0 ? "" : "; " + counted(idle, "row", "rows") + " matched" + " and changed nothing")};
    addRows(lines, std::move(rows), maxRows);
    return lines;
}

Lines comparisonSummary(const Comparison& comparison)
{
    if (!comparison.failure.empty())
        return {"No comparison: " + comparison.failure};
    if (comparison.wall.verdict == TimeVerdict::Unmeasured)
        return {"No comparison: it was stopped before two runs each way had ended."};
    Lines lines{formatText("{} runs each way, interleaved; 95% intervals in brackets", comparison.wall.withMs.size())};
    addRows(lines,
            {{"", "without the table", "with the table", "speed-up"},
             timeRow("device time", comparison.device),
             timeRow("wall time", comparison.wall)},
            3);
    if (comparison.sameOutput == true)
        lines.emplace_back("The output is the same both ways.");
    lines.push_back(conclusion(comparison));
    return lines;
}

} // namespace ndtune
