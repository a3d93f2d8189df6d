#include "engine/report/htmlmap.h"

#include "engine/base/format.h"
#include "engine/base/text.h"
#include "engine/report/runwording.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

namespace ndtune {

namespace {

/// The colours end at this many times the best time, so that one very slow size does not flatten the rest.
constexpr double widestScale = 4;
/// Beyond this many columns the cells have no room for text.
constexpr std::size_t mostLabelledColumns = 48;

/// From yellow at 0, the fastest, to dark blue at 1.
std::string cellStyle(double share)
{
    constexpr std::array<std::array<double, 3>, 4> stops{
        {{250, 230, 70}, {80, 190, 125}, {40, 120, 145}, {60, 35, 105}}};
    const double at = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(at), stops.size() - 2);
    const auto channel = [&](std::size_t index) {
        return std::lround(std::lerp(stops[below][index], stops[below + 1][index], at - static_cast<double>(below)));
    };
    return formatText("background:#{:02x}{:02x}{:02x};color:{}", channel(0), channel(1), channel(2),
                      share < 0.5 ? "#000" : "#fff");
}

std::string axisTitle(const Axis& axis)
{
    const auto dimension = axis.localDimension();
    return dimension ? std::string("local size ") + "xyz"[*dimension] : axis.name;
}

class MapWriter {
public:
    explicit MapWriter(const Run& run) : m_run(run)
    {
        // The driver's choice has no place on the axes of a local size.
        const bool isSized = std::ranges::any_of(
            run.trials(), [](const Trial& trial) { return trial.configuration.lws != driverChoice; });
        std::vector<const Trial*> trials;
        std::vector<Configuration> configurations;
        for (const Trial& trial : run.trials()) {
            // A rewritten kernel is another kernel, with one parameter more.
            if ((!isSized || trial.configuration.lws != driverChoice) &&
                trial.configuration.parameters.size() == run.trials().front().configuration.parameters.size()) {
                trials.push_back(&trial);
                configurations.push_back(trial.configuration);
            }
        }
        const Space space = Space::of(configurations);
        m_axes = space.axes();
        std::vector<std::size_t> varying;
        for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
            if (m_axes[axis].values.size() > 1)
                varying.push_back(axis);
        }
        std::ranges::stable_sort(varying, std::greater(), [&](std::size_t axis) { return m_axes[axis].values.size(); });
        for (; varying.size() > 2; varying.pop_back())
            m_hiddenAxes.push_back(axisTitle(m_axes[varying.back()]));
        if (varying.empty())
            return;
        std::ranges::sort(varying);
        m_across = &m_axes[varying.front()];
        m_up = varying.size() > 1 ? &m_axes[varying.back()] : nullptr;
        for (std::size_t point = 0; point < space.size(); ++point)
            place(*trials[point], m_up ? space.indices(point)[varying.back()] : 0,
                  space.indices(point)[varying.front()]);
    }

    Html write() const
    {
        if (m_across == nullptr || m_slowestMs == 0)
            return {};
        const bool isDense = m_across->values.size() > mostLabelledColumns;
        Html header = Html::element("th", "");
        for (const Value& value : m_across->values)
            header += Html::element("th", toString(value));
        // As in the window, the values ascend upwards.
        Html rows;
        for (std::size_t row = m_up ? m_up->values.size() : 1; row-- > 0;) {
            Html cells = Html::element("th", m_up ? toString(m_up->values[row]) : "");
            for (std::size_t column = 0; column < m_across->values.size(); ++column)
                cells += cell(row, column);
            rows += Html::element("tr", cells) + "\n";
        }
        const Html table =
            Html::element("table", rows + Html::element("tr", header), {{"class", isDense ? "map dense" : "map"}});
        return Html::element("div", table, {{"class", "wide"}}) + legend();
    }

private:
    void place(const Trial& trial, std::size_t row, std::size_t column)
    {
        // The winner shows in its cell whatever shares it, and else the fastest trial that worked.
        const auto rank = [&](const Trial& each) {
            return std::tuple(!isWinner(each), each.status != Status::Ok, shownMs(m_run, each));
        };
        const Trial*& shown = m_cells[{row, column}];
        if (shown == nullptr || rank(trial) < rank(*shown))
            shown = &trial;
        if (trial.status == Status::Ok) {
            m_fastestMs = std::min(m_fastestMs, shownMs(m_run, trial));
            m_slowestMs = std::max(m_slowestMs, shownMs(m_run, trial));
        }
    }

    bool isWinner(const Trial& trial) const
    {
        return m_run.result && m_run.result->verdict == Verdict::Faster && m_run.result->best == trial.configuration;
    }

    double scale() const { return std::clamp(m_slowestMs / m_fastestMs, 1.1, widestScale); }

    Html cell(std::size_t row, std::size_t column) const
    {
        const auto found = m_cells.find({row, column});
        if (found == m_cells.end())
            return Html::element("td", "");
        const Trial& trial = *found->second;
        const std::string name = configurationName(trial.configuration);
        if (trial.status != Status::Ok)
            return Html::element("td", "failed", {{"title", name + ": " + trial.detail}});
        const double ms = shownMs(m_run, trial);
        const bool isBaseline = trial.configuration == (m_run.result ? m_run.result->baseline : m_run.info.baseline);
        return Html::element("td", formatMilliseconds(ms),
                             {{"style", cellStyle(std::log(ms / m_fastestMs) / std::log(scale()))},
                              {"title", name + ": " + formatMilliseconds(ms)},
                              {"class", isWinner(trial) ? "winner"
                                        : isBaseline    ? "baseline"
                                                        : ""}});
    }

    Html legend() const
    {
        Html swatches;
        for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
            const std::string time = formatMilliseconds(m_fastestMs * std::pow(scale(), share));
            swatches += Html::element("span", share < 1 ? time : time + " or more",
                                      {{"class", "swatch"}, {"style", cellStyle(share)}});
        }
        std::string text = "Across: " + axisTitle(*m_across) + ". ";
        if (m_up != nullptr)
            text += "Up: " + axisTitle(*m_up) + ". ";
        if (!m_hiddenAxes.empty())
            text += "A cell shows its best time over " + join(m_hiddenAxes, ", ") + ". ";
        text += "The winner has a solid frame, and the baseline a dashed one. Empty cells were not tried, or are not "
                "legal.";
        return Html::element("p", swatches) + Html::element("p", text, {{"class", "faint"}});
    }

    const Run& m_run;
    std::vector<Axis> m_axes;
    const Axis* m_across = nullptr;
    const Axis* m_up = nullptr;
    std::vector<std::string> m_hiddenAxes;
    std::map<std::pair<std::size_t, std::size_t>, const Trial*> m_cells; ///< by row and column
    double m_fastestMs = HUGE_VAL;
    double m_slowestMs = 0;
};

} // namespace

Html htmlMap(const Run& run)
{
    return MapWriter(run).write();
}

} // namespace ndtune
