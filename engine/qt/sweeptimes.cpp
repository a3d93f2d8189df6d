#include "engine/qt/sweeptimes.h"

#include "engine/base/error.h"
#include "engine/qt/qtext.h"
#include "engine/qt/runindex.h"
#include "engine/qt/wording.h"
#include "engine/session/commonsize.h"

#include <algorithm>
#include <utility>

namespace ndtune {

double SweepTimes::loss(std::size_t size, std::size_t candidate) const
{
    double best = HUGE_VAL;
    for (const double each : ms[size])
        best = each > 0 ? std::min(best, each) : best;
    return ms[size][candidate] > 0 ? ms[size][candidate] / best - 1 : HUGE_VAL;
}

std::vector<SweepTimes::Range> SweepTimes::ranges() const
{
    std::vector<Range> found;
    for (std::size_t first = 0; first < ms.size();) {
        // The candidate that reaches furthest; of equals, the one that loses least.
        std::pair<std::size_t, double> best{first, 0};
        std::size_t chosen = 0;
        for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate) {
            std::pair<std::size_t, double> reach{first, 0};
            for (; reach.first < ms.size() && loss(reach.first, candidate) <= tolerance; ++reach.first)
                reach.second -= loss(reach.first, candidate);
            if (reach > best) {
                best = reach;
                chosen = candidate;
            }
        }
        if (best.first > first)
            found.push_back({first, best.first - 1, chosen});
        first = std::max(best.first, first + 1);
    }
    return found;
}

QString SweepTimes::conclusion() const
{
    const std::vector<Range> found = ranges();
    const QString within = QString("within %1%").arg(100 * tolerance);
    if (found.empty())
        return "Nothing ran at these sizes.";
    if (found.size() == 1 && found[0].first == 0 && found[0].last + 1 == ms.size())
        return "One size is " + within + " everywhere: " + configurationText(candidates[found[0].candidate]) + ".";
    QStringList parts;
    for (const auto& [first, last, candidate] : found) {
        const QString from = sizes[static_cast<qsizetype>(first)];
        parts << configurationText(candidates[candidate]) +
                     (first == last ? " at " + from : " from " + from + " to " + sizes[static_cast<qsizetype>(last)]);
    }
    return "No one size is " + within + " everywhere. Use " + parts.join("; ") + ".";
}

SweepTimes timeSweep(DeviceContext& context, std::vector<Run> runs, double timeoutSeconds)
{
    constexpr unsigned samples = 15;
    const auto measure = [&](const RunInfo& info, const std::vector<Configuration>& configurations, unsigned count) {
        return context.session.measure(info, configurations, count, timeoutSeconds, context.stop);
    };
    std::ranges::stable_sort(runs, {}, [](const Run& run) { return volume(run.info.rules.gws); });
    SweepTimes sweep{.device = toQt(runs.at(0).info.device.name)};
    const auto add = [&](const Configuration& candidate) {
        if (std::ranges::count(sweep.candidates, candidate) == 0)
            sweep.candidates.push_back(candidate);
    };
    add(runs.at(0).info.origin);
    for (const Run& run : runs)
        add(run.result->best);
    for (const CommonSize& common : chooseCommonSizes(runs, measure)) {
        if (common.best)
            add(*common.best);
    }
    for (const Run& run : runs) {
        Run timed;
        for (const Measurement& measurement : measure(run.info, sweep.candidates, samples))
            timed.add(measurement);
        if (context.stop.stop_requested())
            throw Stopped();
        const RunIndex index(std::move(timed));
        sweep.sizes << extentText(run.info.rules.gws);
        std::vector<double>& row = sweep.ms.emplace_back();
        for (const Configuration& candidate : sweep.candidates)
            row.push_back(index.workingMs(candidate));
    }
    return sweep;
}

} // namespace ndtune
