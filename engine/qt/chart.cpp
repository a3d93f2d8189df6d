#include "engine/qt/chart.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>

namespace ndtune {
namespace {

using Role = Chart::Role;
using Shape = Chart::Shape;

constexpr std::size_t rankedOnScreen = 200;

/// Grows as the logarithm does, to within a tenth of a doubling, and takes a fraction of its time.
double roughLog(double positive)
{
    return static_cast<double>(std::bit_cast<std::int64_t>(positive));
}

/// Keeps one dot for each cell of a grid that is finer than the dots are wide.
void thin(std::vector<Chart::Point>& points, bool logX)
{
    constexpr std::size_t columns = 96;
    constexpr std::size_t rows = 24;
    if (points.size() < 1500)
        return;
    const auto xOf = [logX](const Chart::Point& point) { return logX ? roughLog(point.x) : point.x; };
    const auto yOf = [](const Chart::Point& point) { return roughLog(point.y); };
    double left = HUGE_VAL, right = -HUGE_VAL, bottom = HUGE_VAL, top = -HUGE_VAL;
    for (const Chart::Point& point : points) {
        left = std::min(left, xOf(point));
        right = std::max(right, xOf(point));
        bottom = std::min(bottom, yOf(point));
        top = std::max(top, yOf(point));
    }
    const double xScale = (columns - 1) / (right - left + 1e-9);
    const double yScale = (rows - 1) / (top - bottom + 1e-9);
    std::array<bool, columns * rows> taken{};
    std::erase_if(points, [&](const Chart::Point& point) {
        const auto column = static_cast<std::size_t>((xOf(point) - left) * xScale);
        const auto row = static_cast<std::size_t>((yOf(point) - bottom) * yScale);
        return std::exchange(taken.at(row * columns + column), true);
    });
}

class ChartMaker {
public:
    ChartMaker(const RunIndex& index, const ChartOptions& options)
        : m_index(index), m_options(options), m_winner(index.winner()), m_baseline(index.run().find(index.baseline()))
    {
        if (options.selected)
            m_selected = index.run().find(*options.selected);
        m_asRate = options.asRate && !index.info().metric.unit.empty();
        const bool brief = m_winner && index.workingMs(*m_winner) < mostMsShownAsMicroseconds;
        m_scale = brief ? 1000 : 1;
        m_chart.yLabel = m_asRate ? toQt(index.info().metric.unit) : brief ? "time (µs)" : "time (ms)";
    }

    Chart make(ChartKind kind)
    {
        using Step = void (ChartMaker::*)();
        constexpr Step steps[] = {&ChartMaker::ranking, &ChartMaker::samples, &ChartMaker::groupVolume,
                                  &ChartMaker::progress, &ChartMaker::drift};
        (this->*steps[static_cast<int>(kind)])();
        // Later series are drawn on top.
        std::ranges::stable_sort(m_chart.series, {}, [](const Chart::Series& series) {
            return series.role == Role::OtherRun ? -1 : static_cast<int>(series.role);
        });
        std::erase_if(m_chart.series, [](const Chart::Series& series) { return series.points.empty(); });
        return std::move(m_chart);
    }

private:
    double shown(const RunIndex& run, double ms) const
    {
        const Metric& metric = run.info().metric.unit.empty() ? m_index.info().metric : run.info().metric;
        return m_asRate ? metric.work / (ms / 1000) : ms * m_scale;
    }

    Chart::Point point(const RunIndex& run, std::size_t trial, double x, double ms, double low, double high) const
    {
        const double a = shown(run, low);
        const double b = shown(run, high);
        return {x, shown(run, ms), std::min(a, b), std::max(a, b), &run == &m_index ? static_cast<int>(trial) : -1};
    }
    Chart::Point dot(const RunIndex& run, std::size_t trial, double x, double ms) const
    {
        return point(run, trial, x, ms, ms, ms);
    }

    std::vector<Chart::Point>& series(Role role, Shape shape, bool named = true)
    {
        for (Chart::Series& series : m_chart.series) {
            if (series.role == role && series.shape == shape)
                return series.points;
        }
        const bool settled = m_index.run().result && !m_index.run().result->stopped;
        const char* const names[] = {"",         "tie",      settled ? "winner" : "best so far",
                                     "baseline", "selected", "other run"};
        return m_chart.series.emplace_back(Chart::Series{named ? names[static_cast<int>(role)] : "", role, shape, {}})
            .points;
    }

    Role roleOf(std::size_t trial) const
    {
        return trial == m_winner      ? Role::Winner
               : trial == m_baseline  ? Role::Baseline
               : m_index.isTie(trial) ? Role::Tie
                                      : Role::Candidate;
    }

    void add(Shape shape, std::size_t trial, const Chart::Point& point)
    {
        series(roleOf(trial), shape).push_back(point);
        if (trial == m_selected)
            series(Role::Selected, Shape::Dots, false).push_back(point);
    }

    void baselineLevel()
    {
        if (m_baseline && m_index.works(*m_baseline))
            series(Role::Baseline, Shape::Level)
                .push_back(dot(m_index, *m_baseline, 1, m_index.workingMs(*m_baseline)));
    }

    /// The other run's trial of the same configuration.
    std::optional<std::size_t> counterpart(std::size_t trial) const
    {
        const auto place =
            m_options.other ? m_options.other->run().find(m_index.trial(trial).configuration) : std::nullopt;
        return place && m_options.other->works(*place) ? place : std::nullopt;
    }

    double category(std::size_t trial)
    {
        m_chart.categories.push_back(configurationText(m_index.info(), m_index.trial(trial).configuration));
        return static_cast<double>(m_chart.categories.size());
    }

    void ranking()
    {
        m_chart.xLabel = "rank";
        std::vector<std::pair<double, std::size_t>> order;
        for (std::size_t trial = 0; trial < m_index.size(); ++trial) {
            if (m_index.works(trial))
                order.emplace_back(m_index.workingMs(trial), trial);
        }
        const std::size_t count = m_options.thinned ? std::min(order.size(), rankedOnScreen) : order.size();
        std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(count));
        order.resize(count);
        if (const std::size_t room = m_options.rankingRoom; room >= 2 && order.size() > room) {
            std::vector<std::pair<double, std::size_t>> kept;
            for (const auto trial : {m_winner, m_baseline != m_winner ? m_baseline : std::nullopt}) {
                const auto head = std::span(order).first(room - 2);
                if (trial && m_index.works(*trial) && std::ranges::count(head | std::views::values, *trial) == 0)
                    kept.emplace_back(m_index.workingMs(*trial), *trial);
            }
            std::erase_if(order, [&](const auto& each) { return std::ranges::count(kept, each) > 0; });
            order.insert(order.begin() + static_cast<std::ptrdiff_t>(room - kept.size()), kept.begin(), kept.end());
        }
        for (const auto& [ms, trial] : order) {
            const double x = category(trial);
            add(Shape::Bars, trial, point(m_index, trial, x, ms, m_index.times(trial).low, m_index.times(trial).high));
            if (const auto other = counterpart(trial)) {
                const TrialTimes& times = m_options.other->times(*other);
                series(Role::OtherRun, Shape::Bars)
                    .push_back(point(*m_options.other, *other, x + 0.2, times.median, times.low, times.high));
            }
        }
        baselineLevel();
    }

    void samples()
    {
        m_chart.xLabel = "candidate";
        std::vector<std::optional<std::size_t>> wanted{m_baseline, m_winner};
        for (const Configuration& pinned : m_options.pinned)
            wanted.push_back(m_index.run().find(pinned));
        wanted.push_back(m_selected);
        for (auto each = wanted.begin(); each != wanted.end(); ++each) {
            if (!*each || m_index.times(**each).count == 0 || std::find(wanted.begin(), each, *each) != each)
                continue;
            const std::size_t trial = **each;
            const double x = category(trial);
            const TrialTimes& times = m_index.times(trial);
            m_chart.categories.back() +=
                QString("\n%1 / %2 / %3").arg(timeText(times.min), timeText(times.median), timeText(times.max));
            add(Shape::Bars, trial, point(m_index, trial, x - 0.12, times.median, times.min, times.max));
            double step = 0; // spreads equal samples apart, the same way at each redraw
            for (const double ms : m_index.trial(trial).timesMs())
                series(Role::Candidate, Shape::Dots)
                    .push_back(dot(m_index, trial, x + 0.15 * std::fmod(step += 0.618, 1), ms));
            if (const auto other = counterpart(trial)) {
                const TrialTimes& theirs = m_options.other->times(*other);
                series(Role::OtherRun, Shape::Bars)
                    .push_back(point(*m_options.other, *other, x + 0.27, theirs.median, theirs.min, theirs.max));
            }
        }
    }

    void groupVolume()
    {
        m_chart.xLabel = "work-items in a group";
        series(Role::Candidate, Shape::Dots).reserve(m_index.size());
        for (const RunIndex* run : {&m_index, m_options.other}) {
            for (std::size_t trial = 0; run && trial < run->size(); ++trial) {
                const auto items = static_cast<double>(volume(run->trial(trial).configuration.lws));
                if (!run->works(trial) || items == 0)
                    continue;
                if (run == &m_index)
                    add(Shape::Dots, trial, dot(*run, trial, items, run->workingMs(trial)));
                else
                    series(Role::OtherRun, Shape::Dots).push_back(dot(*run, trial, items, run->workingMs(trial)));
            }
        }
        thinDots(true);
        if (std::ranges::any_of(m_chart.series, [](const Chart::Series& each) { return !each.points.empty(); }))
            baselineLevel();
    }

    void progress()
    {
        m_chart.xLabel = "launches";
        for (const RunIndex* run : {&m_index, m_options.other}) {
            std::vector<Chart::Point> steps;
            double best = HUGE_VAL;
            // Trials are in the order of their first launch. Each counts with its final median, not a lucky sample.
            for (std::size_t trial = 0; run && trial < run->size(); ++trial) {
                if (run->works(trial) && run->workingMs(trial) < best) {
                    best = run->workingMs(trial);
                    steps.push_back(dot(*run, trial, run->trial(trial).samples.front().launch + 1.0, best));
                }
            }
            if (steps.empty())
                continue;
            steps.push_back(steps.back());
            steps.back().x = static_cast<double>(run->run().launches());
            m_chart.series.push_back({run == &m_index ? "best so far" : "other run",
                                      run == &m_index ? Role::Winner : Role::OtherRun, Shape::Steps, std::move(steps)});
        }
        baselineLevel();
    }

    /// Dividing by each candidate's own median takes the candidates' differences out and leaves the device's.
    void drift()
    {
        m_chart.xLabel = "seconds since the start";
        m_chart.yLabel = "÷ own median";
        for (const RunIndex* run : {&m_index, m_options.other}) {
            for (std::size_t trial = 0; run && trial < run->size(); ++trial) {
                if (run->times(trial).count < 2 || run->times(trial).min <= 0)
                    continue;
                const bool own = run == &m_index;
                for (const Sample& sample : run->trial(trial).samples) {
                    const double ratio = sample.ms / run->times(trial).median;
                    const Chart::Point point{sample.atSeconds, ratio, ratio, ratio, own ? static_cast<int>(trial) : -1};
                    if (sample.phase == Phase::WarmUp)
                        continue;
                    if (own)
                        add(Shape::Dots, trial, point);
                    else
                        series(Role::OtherRun, Shape::Dots).push_back(point);
                }
            }
        }
        thinDots(false);
    }

    void thinDots(bool logX)
    {
        for (Chart::Series& series : m_chart.series) {
            if (m_options.thinned)
                thin(series.points, logX);
        }
    }

    const RunIndex& m_index;
    const ChartOptions& m_options;
    std::optional<std::size_t> m_winner;
    std::optional<std::size_t> m_baseline;
    std::optional<std::size_t> m_selected;
    bool m_asRate = false;
    double m_scale = 1;
    Chart m_chart;
};

} // namespace

Chart makeChart(ChartKind kind, const RunIndex& index, const ChartOptions& options)
{
    return ChartMaker(index, options).make(kind);
}

} // namespace ndtune
