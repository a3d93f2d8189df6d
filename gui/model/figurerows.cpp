#include "gui/model/figurerows.h"

#include "engine/problem/rewrittenstages.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <algorithm>
#include <functional>
#include <set>
#include <span>

namespace ndtune {

namespace {

using Cell = std::function<QString(const Configuration&)>;

QString figureText(const Figure& figure)
{
    if (figure.unit == "ms")
        return figure.value > 0 ? timeText(figure.value) : "0";
    if (figure.unit == "%")
        return QString::number(figure.value, 'f', 0) + "%";
    if (figure.unit == "x")
        return QString::number(figure.value, 'f', figure.value < 10 ? 1 : 0) + "×";
    return figure.value >= 100 ? countText(static_cast<std::uint64_t>(std::llround(figure.value)))
                               : QString::number(figure.value, 'g', 3);
}

class FigureRowMaker {
public:
    FigureRowMaker(const RunDocument& run, const std::vector<FigureColumn>& columns)
        : m_index(run.index()), m_info(run.info()), m_columns(columns)
    {
    }

    void addConfiguration()
    {
        add("Local size", true, [&](const Configuration& each) -> QString {
            const Size3 lws = localSizeOf(each);
            return lws == driverChoice ? "driver's" : toQt(toString(lws));
        });
        // A space of parameters alone has no local size to speak of.
        if (!m_info.target.problem && !rows.empty() && !rows.back().differs() &&
            localSizeOf(m_info.baseline) == driverChoice && !m_info.baseline.parameters.empty())
            rows.pop_back();
        std::set<std::string> names;
        for (const FigureColumn& column : m_columns) {
            for (const auto& parameter : column.configuration.parameters)
                names.insert(parameter.first);
        }
        for (const std::string& name : names)
            add(name == rewriteAxisName ? "Rewrite" : toQt(name), false, [&](const Configuration& each) {
                return each.parameters.contains(name) ? toQt(toString(each.parameters.at(name))) : "none";
            });
    }

    void addTimes()
    {
        add("Time", true, [&](const Configuration& each) -> QString {
            const auto place = m_index.run().find(each);
            if (!place)
                return whyExcluded(m_info, each).isEmpty() ? "not tried" : "excluded";
            return m_index.works(*place) ? timeText(m_index.workingMs(*place))
                                         : statusText(m_index.trial(*place).status);
        });
        addMeasured("Speed-up", true, [&](std::size_t trial) {
            return m_index.speedup(trial) > 0 ? ratioText(m_index.speedup(trial)) : "";
        });
        addMeasured(toQt(m_info.metric.unit), true, [&](std::size_t trial) {
            return rateText(m_info.metric, m_index.workingMs(trial)).section(' ', 0, 0);
        });
    }

    void addExplained(const Explanations& explanations)
    {
        for (std::size_t column = 0; column < m_columns.size(); ++column) {
            const Explanation* explanation = explanations.of(m_columns[column].configuration);
            for (const Figure& figure :
                 explanation && explanation->shape.groups > 0 ? explanation->figures() : std::vector<Figure>()) {
                if (figure.name == "time_ms")
                    continue;
                auto row = std::ranges::find(rows, figure.name, &FigureRow::name);
                if (row == rows.end()) {
                    const QString unit = toQt(figure.unit);
                    const bool inLabel = !unit.isEmpty() && unit != "%" && unit != "x" && unit != "ms";
                    row = rows.insert(row, {toQt(figure.label) + (inLabel ? ", " + unit : ""),
                                            QStringList(static_cast<qsizetype>(m_columns.size()), {}), figure.name,
                                            inLabel ? "" : unit, figure.modelled, figure.name == "share_of_peak",
                                            figure.name == "predicted_ms"});
                }
                row->values[static_cast<qsizetype>(column)] = figureText(figure);
            }
        }
    }

    /// What the sizes alone tell, for a kernel that is not explained.
    void addShape()
    {
        const auto addSized = [&](const QString& label,
                                  const std::function<QString(const Size3&, std::uint64_t)>& text) {
            add(label, true, [&](const Configuration& each) {
                const Size3 lws = localSizeOf(each);
                return volume(lws) > 0 && volume(lws) < 1 << 24 && each.parameters == m_info.baseline.parameters
                           ? text(lws, volume(lws))
                           : QString();
            });
        };
        const std::uint64_t lanes = m_info.kernelInfo.preferredMultiple;
        const std::uint64_t units = m_info.device.computeUnits;
        const auto groups = [&](const Size3& lws) { return volume(paddedSize(m_info.rules.gws, lws)) / volume(lws); };
        addSized("Items in a group", [](const Size3&, std::uint64_t items) { return countText(items); });
        if (lanes > 1)
            addSized("Lanes in use", [&](const Size3&, std::uint64_t items) {
                return QString("%1%").arg(100 * items / ((items + lanes - 1) / lanes * lanes));
            });
        if (volume(m_info.rules.gws) > 1)
            addSized("Groups", [&](const Size3& lws, std::uint64_t) { return countText(groups(lws)); });
        if (volume(m_info.rules.gws) > 1 && units > 0)
            addSized("Groups for each compute unit", [&](const Size3& lws, std::uint64_t) {
                return figureText({.value = static_cast<double>(groups(lws)) / static_cast<double>(units)});
            });
    }

    void addSamples()
    {
        const std::size_t first = rows.size();
        addMeasured("Fastest sample", false, [&](std::size_t trial) { return timeText(m_index.times(trial).min); });
        addMeasured("Slowest sample", false, [&](std::size_t trial) { return timeText(m_index.times(trial).max); });
        addMeasured("Samples", false, [&](std::size_t trial) { return countText(m_index.times(trial).count); });
        addMeasured("Noise", false, [&](std::size_t trial) {
            return m_index.times(trial).count > 2 ? percentText(m_index.times(trial).noise) : "";
        });
        addMeasured("Output", false, [&](std::size_t trial) -> QString {
            return m_index.trial(trial).verified ? "verified" : "unchecked";
        });
        for (FigureRow& row : std::span(rows).subspan(first))
            row.isDetail = true;
    }

    std::vector<FigureRow> rows;

private:
    Size3 localSizeOf(const Configuration& configuration) const { return launchedSize(m_info, configuration); }

    void add(const QString& label, bool isSummary, const Cell& cell)
    {
        FigureRow row{.label = label, .isSummary = isSummary};
        for (const FigureColumn& column : m_columns)
            row.values << cell(column.configuration);
        if (!row.values.join("").isEmpty())
            rows.push_back(std::move(row));
    }

    void addMeasured(const QString& label, bool isSummary, const std::function<QString(std::size_t trial)>& cell)
    {
        add(label, isSummary, [&](const Configuration& each) {
            const auto place = m_index.run().find(each);
            return place && m_index.works(*place) ? cell(*place) : QString();
        });
    }

    const RunIndex& m_index;
    const RunInfo& m_info;
    const std::vector<FigureColumn>& m_columns;
};

} // namespace

bool FigureRow::differs() const
{
    return std::ranges::any_of(values, [this](const QString& value) { return !value.isEmpty() && value != values[0]; });
}

std::vector<FigureColumn> figureColumns(const RunDocument& run)
{
    const RunIndex& index = run.index();
    std::vector<FigureColumn> columns{{FigureColumn::Role::Baseline, "baseline", index.baseline()}};
    const auto add = [&](FigureColumn::Role role, const char* title, const Configuration& configuration) {
        if (std::ranges::count(columns, configuration, &FigureColumn::configuration) == 0)
            columns.push_back({role, title, configuration});
    };
    if (const auto winner = index.winner())
        add(FigureColumn::Role::Winner, run.hasChoice() ? "winner" : "best yet", index.trial(*winner).configuration);
    if (run.selected())
        add(FigureColumn::Role::Selected, "selected", *run.selected());
    return columns;
}

std::vector<FigureRow> figureRows(const RunDocument& run, const std::vector<FigureColumn>& columns,
                                  const Explanations& explanations)
{
    FigureRowMaker maker(run, columns);
    maker.addConfiguration();
    maker.addTimes();
    const std::size_t before = maker.rows.size();
    maker.addExplained(explanations);
    if (maker.rows.size() == before)
        maker.addShape();
    maker.addSamples();
    return std::move(maker.rows);
}

} // namespace ndtune
