#include "engine/report/htmlplots.h"

#include "engine/base/format.h"
#include "engine/report/runwording.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

constexpr double plotWidth = 900;
constexpr std::size_t rankedTrials = 10;
/// More dots than this are thinned evenly: they would only cover each other.
constexpr std::size_t mostDots = 600;

/// Times on a logarithmic axis, from one pixel position to another.
struct TimeAxis {
    double leastMs;
    double mostMs;
    double from;
    double to;

    double span() const { return std::max(std::log(mostMs / leastMs), 0.01); }
    double position(double ms) const
    {
        return std::lerp(from, to, std::clamp(std::log(ms / leastMs) / span(), 0.0, 1.0));
    }
    std::vector<double> ticks() const
    {
        std::vector<double> times;
        for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
            times.push_back(leastMs * std::exp(span() * share));
        return times;
    }
};

std::string pixels(double position)
{
    return formatText("{:.1f}", position);
}

Html svgLine(double x1, double y1, double x2, double y2, const char* style = "")
{
    return Html::element(
        "line", "", {{"x1", pixels(x1)}, {"y1", pixels(y1)}, {"x2", pixels(x2)}, {"y2", pixels(y2)}, {"class", style}});
}

Html svgText(double x, double y, const Html& text, const char* anchor)
{
    return Html::element("text", text, {{"x", pixels(x)}, {"y", pixels(y + 4)}, {"text-anchor", anchor}});
}

Html svgDot(double x, double y)
{
    return Html::element("circle", "", {{"cx", pixels(x)}, {"cy", pixels(y)}, {"r", "3"}});
}

Html figure(const Html& content, double height, const std::string& caption)
{
    return Html::element("svg", content,
                         {{"viewBox", formatText("0 0 {} {}", plotWidth, height)},
                          {"width", pixels(plotWidth)},
                          {"role", "img"},
                          {"aria-label", caption}}) +
           Html::element("p", caption, {{"class", "faint"}});
}

/// "winner", "baseline" or nothing.
std::string roleOf(const Run& run, const Trial& trial)
{
    if (trial.configuration == (run.result ? run.result->baseline : run.info.baseline))
        return "baseline";
    return run.result && trial.configuration == run.result->best ? "winner" : "";
}

std::vector<const Trial*> rankedForPlot(const Run& run)
{
    std::vector<std::pair<double, const Trial*>> working;
    for (const Trial& trial : run.trials()) {
        if (trial.status == Status::Ok && !trial.samples.empty())
            working.emplace_back(shownMs(run, trial), &trial);
    }
    std::ranges::sort(working);
    std::vector<const Trial*> ranked;
    for (const auto& [ms, trial] : working) {
        if (ranked.size() < rankedTrials || !roleOf(run, *trial).empty())
            ranked.push_back(trial);
    }
    return ranked;
}

} // namespace

Html rankingPlot(const Run& run)
{
    constexpr double rowHeight = 24;
    constexpr std::size_t longestLabel = 40;
    const auto trials = rankedForPlot(run);
    if (trials.empty())
        return {};
    // A launch that something held up must not squeeze the rest, so the axis ends near the slowest median.
    TimeAxis axis{shownMs(run, *trials.front()), shownMs(run, *trials.back()) * 1.25, 370, plotWidth - 40};
    for (const Trial* trial : trials)
        axis.leastMs = std::min(axis.leastMs, std::ranges::min(trial->timesMs()));

    const double bottom = rowHeight * static_cast<double>(trials.size());
    Html content;
    for (const double ms : axis.ticks())
        content += svgLine(axis.position(ms), 0, axis.position(ms), bottom) +
                   svgText(axis.position(ms), bottom + 12, formatMilliseconds(ms), "middle");
    double y = rowHeight / 2;
    for (const Trial* trial : trials) {
        const std::string name = configurationName(trial->configuration);
        const std::string role = roleOf(run, *trial);
        const std::string label = (role.empty() ? "" : role + ": ") + name;
        const double ms = shownMs(run, *trial);
        Html row = Html::element("title", name) +
                   svgText(axis.from - 80, y,
                           label.size() > longestLabel ? label.substr(0, longestLabel - 3) + "..." : label, "end") +
                   svgText(axis.from - 14, y, formatMilliseconds(ms), "end");
        const auto times = trial->timesMs();
        for (std::size_t index = 0; index < times.size(); index += times.size() / mostDots + 1)
            row += svgDot(axis.position(times[index]), y);
        row += svgLine(axis.position(ms), y - 8, axis.position(ms), y + 8, "median");
        content += Html::element("g", row, {{"class", role}});
        y += rowHeight;
    }
    return figure(content, bottom + 24,
                  "A dot is one launch, and a bar the configuration's time. Slower launches stand at the right edge.");
}

Html progressPlot(const Run& run)
{
    constexpr double left = 70;
    constexpr double bottom = 190;
    std::vector<std::pair<std::uint32_t, double>> launches;
    for (const Trial& trial : run.trials()) {
        for (const Sample& sample : trial.samples) {
            if (trial.status == Status::Ok && sample.phase != Phase::WarmUp)
                launches.emplace_back(sample.launch, sample.ms);
        }
    }
    if (launches.size() < 2)
        return {};
    std::ranges::sort(launches);
    const auto [fastest, slowest] = std::ranges::minmax(launches, {}, &std::pair<std::uint32_t, double>::second);
    const TimeAxis axis{fastest.second, slowest.second, bottom, 10};

    Html content = svgText(left, bottom + 16, "launch 1", "start") +
                   svgText(plotWidth - 10, bottom + 16, formatText("launch {}", run.launches()), "end");
    for (const double ms : axis.ticks())
        content += svgLine(left, axis.position(ms), plotWidth - 10, axis.position(ms)) +
                   svgText(left - 8, axis.position(ms), formatMilliseconds(ms), "end");
    std::string steps;
    double bestMs = launches.front().second;
    for (std::size_t index = 0; index < launches.size(); ++index) {
        const auto [launch, ms] = launches[index];
        const double x = std::lerp(left, plotWidth - 10, launch / static_cast<double>(run.launches() - 1));
        if (index % (launches.size() / mostDots + 1) == 0)
            content += svgDot(x, axis.position(ms));
        if (ms <= bestMs || index + 1 == launches.size()) {
            steps += formatText("{0:.1f},{1:.1f} {0:.1f},{2:.1f} ", x, axis.position(bestMs),
                                axis.position(std::min(ms, bestMs)));
            bestMs = std::min(ms, bestMs);
        }
    }
    return figure(content + Html::element("polyline", "", {{"points", steps}}), bottom + 28,
                  "A dot is one launch, and the line follows the fastest launch so far.");
}

} // namespace ndtune
