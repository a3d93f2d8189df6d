#include "gui/plots/resultsmodel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/session/rewritestage.h"
#include "gui/widgets/look.h"

#include <QApplication>
#include <QFont>
#include <QPalette>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace ndtune {

void ResultsModel::show(const RunPointer& run)
{
    if (run != m_run || (run && run->index().axesRevision() != m_axesRevision)) {
        beginResetModel();
        const int oldMedian = medianColumn();
        m_run = run;
        m_order.clear();
        m_keys.clear();
        m_seen = 0;
        m_axes.clear();
        m_columns = {Column::Median, Column::Rate,  Column::Speedup, Column::Min,
                     Column::Max,    Column::Noise, Column::Samples, Column::Status};
        if (!run || run->info().metric.unit.empty())
            std::erase(m_columns, Column::Rate);
        for (std::size_t axis = 0; run && axis < run->index().axes().size(); ++axis) {
            if (varies(run->index().axes()[axis]))
                m_axes.push_back(axis);
        }
        m_axesRevision = run ? run->index().axesRevision() : 0;
        if (oldMedian != medianColumn() || m_sortColumn < 0 || m_sortColumn >= columnCount())
            m_sortColumn = medianColumn();
        endResetModel();
    }
    if (!run || run->index().size() == 0)
        return;
    m_baselineMs = run->index().workingMs(run->index().baseline());
    m_winner = run->index().winner();
    std::vector<std::size_t> fresh;
    for (; m_seen < run->index().size(); ++m_seen) {
        if (m_filter.admits(run->index().trial(m_seen).configuration))
            fresh.push_back(m_seen);
    }
    if (!fresh.empty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(fresh.size()) - 1);
        m_order.insert(m_order.end(), fresh.begin(), fresh.end());
        endInsertRows();
    }
    sort(m_sortColumn, m_sortOrder);
}

void ResultsModel::setFilter(const TrialFilter& filter)
{
    beginResetModel();
    m_filter = filter;
    m_order.clear();
    m_keys.clear();
    m_seen = 0;
    endResetModel();
}

void ResultsModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount())
        return;
    m_sortColumn = column;
    m_sortOrder = order;
    if (m_order.empty())
        return;
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const std::vector<std::size_t> before = m_order;
    std::vector<double> keys(m_seen);
    for (std::size_t trial = 0; trial < m_seen; ++trial) {
        const double key = number(trial, column);
        keys[trial] = order == Qt::DescendingOrder && !std::isinf(key) ? -key : key;
    }
    // During a search few keys change from one refresh to the next. The other rows are still in order.
    std::vector<std::pair<double, std::size_t>> kept;
    std::vector<std::pair<double, std::size_t>> moved;
    kept.reserve(before.size());
    for (const std::size_t trial : before)
        (trial < m_keys.size() && m_keys[trial] == keys[trial] ? kept : moved).emplace_back(keys[trial], trial);
    std::ranges::sort(moved);
    auto next = moved.begin();
    m_order.clear();
    for (const auto& row : kept) {
        for (; next != moved.end() && *next < row; ++next)
            m_order.push_back(next->second);
        m_order.push_back(row.second);
    }
    for (; next != moved.end(); ++next)
        m_order.push_back(next->second);
    m_keys = std::move(keys);
    std::vector<int> rowOfTrial(m_seen);
    for (std::size_t row = 0; row < m_order.size(); ++row)
        rowOfTrial[m_order[row]] = static_cast<int>(row);
    for (const QModelIndex& held : persistentIndexList())
        changePersistentIndex(held, index(rowOfTrial[before[static_cast<std::size_t>(held.row())]], held.column()));
    emit layoutChanged({}, VerticalSortHint);
}

const Configuration& ResultsModel::configuration(int row) const
{
    return m_run->index().trial(m_order[static_cast<std::size_t>(row)]).configuration;
}

int ResultsModel::rowOf(const Configuration& configuration) const
{
    const auto trial = m_run ? m_run->index().run().find(configuration) : std::nullopt;
    const auto found = trial ? std::ranges::find(m_order, *trial) : m_order.end();
    return found == m_order.end() ? -1 : static_cast<int>(found - m_order.begin());
}

int ResultsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int ResultsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_axes.size() + m_columns.size());
}

ResultsModel::Column ResultsModel::columnKind(int column) const
{
    return column < medianColumn() ? Column::Axis : m_columns[static_cast<std::size_t>(column - medianColumn())];
}

double ResultsModel::number(std::size_t trial, int column) const
{
    const RunIndex& run = m_run->index();
    const TrialTimes& times = run.times(trial);
    const Column kind = columnKind(column);
    if (kind == Column::Axis)
        return run.coordinate(trial, m_axes[static_cast<std::size_t>(column)]);
    if (kind == Column::Status)
        return trial == m_winner ? -2 : run.isTie(trial) ? -1 : static_cast<int>(run.trial(trial).status);
    if (!run.works(trial))
        return HUGE_VAL;
    switch (kind) {
    case Column::Rate:
        return run.info().metric.work / (times.median / 1000);
    case Column::Speedup:
        return m_baselineMs > 0 ? run.speedup(trial) : HUGE_VAL;
    case Column::Min:
        return times.min;
    case Column::Max:
        return times.max;
    case Column::Noise:
        return times.count > 2 ? times.noise : HUGE_VAL;
    case Column::Samples:
        return static_cast<double>(times.count);
    default:
        return times.median;
    }
}

QString ResultsModel::cellText(std::size_t place, int column) const
{
    const RunIndex& run = m_run->index();
    const Trial& trial = run.trial(place);
    const double value = number(place, column);
    if (std::isinf(value))
        return {};
    switch (columnKind(column)) {
    case Column::Axis: {
        const auto own = valueOn(trial.configuration, run.axes()[m_axes[static_cast<std::size_t>(column)]].name);
        return own ? toQt(toString(*own)) : QString();
    }
    case Column::Status: {
        QStringList words;
        if (place == m_winner)
            words << (m_run->hasChoice() ? "winner" : "best so far");
        if (run.isTie(place))
            words << "tie";
        if (const std::string recipe = recipeOf(trial.configuration); !recipe.empty())
            words << toQt(recipe);
        if (trial.configuration == run.baseline())
            words << "baseline";
        words << (trial.status != Status::Ok ? statusText(trial.status) : trial.verified ? "verified" : "ok");
        return words.join(", ");
    }
    case Column::Rate:
        return rateText(run.info().metric, run.times(place).median).section(' ', 0, 0);
    case Column::Speedup:
        return ratioText(value);
    case Column::Noise:
        return QString::number(value * 100, 'f', 1) + "%";
    case Column::Samples:
        return QString::number(value);
    default:
        return timeText(value);
    }
}

QVariant ResultsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const std::size_t place = m_order[static_cast<std::size_t>(index.row())];
    const Trial& trial = m_run->index().trial(place);
    switch (role) {
    case Qt::DisplayRole:
        if (columnKind(index.column()) == Column::Axis && trial.configuration.lws == driverChoice &&
            m_run->index().axes()[m_axes[static_cast<std::size_t>(index.column())]].kind() == AxisKind::LocalSize)
            return "driver";

        return (columnKind(index.column()) == Column::Status ? "  " : "") + cellText(place, index.column());
    case Qt::ToolTipRole:
        return literalHtml(toQt(trial.detail).left(1000));
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter |
                                (columnKind(index.column()) == Column::Status ? Qt::AlignLeft : Qt::AlignRight));
    case Qt::ForegroundRole: {
        const Accents colours = accents(QApplication::palette());
        if (trial.status != Status::Ok)
            return colours.bad;
        if (place == m_winner)
            return colours.good;
        return trial.configuration == m_run->index().baseline() ? QVariant(colours.baseline) : QVariant();
    }
    default:
        return {};
    }
}

QVariant ResultsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return QAbstractTableModel::headerData(section, orientation, role);
    const Column kind = columnKind(section);
    if (kind == Column::Axis)
        return axisTitle(m_run->index().axes()[m_axes[static_cast<std::size_t>(section)]].name);
    if (kind == Column::Rate)
        return toQt(m_run->info().metric.unit);
    const char* const names[] = {"Median", "", "Speed-up", "Min", "Max", "Noise", "Samples", "Status"};
    return names[static_cast<int>(kind)];
}

QString ResultsModel::text(const std::vector<int>& rows, QChar separator) const
{
    const auto isTime = [](Column kind) {
        return kind == Column::Median || kind == Column::Min || kind == Column::Max;
    };
    QStringList cells;
    for (int column = 0; column < columnCount(); ++column)
        cells << csvCell(headerData(column, Qt::Horizontal, Qt::DisplayRole).toString() +
                         (isTime(columnKind(column)) ? " (ms)" : ""));
    QString text = cells.join(separator) + '\n';
    for (const int row : rows) {
        const std::size_t trial = m_order[static_cast<std::size_t>(row)];
        cells.clear();
        for (int column = 0; column < columnCount(); ++column) {
            const double value = number(trial, column);
            const bool words = columnKind(column) == Column::Axis || columnKind(column) == Column::Status;
            cells << (words               ? csvCell(cellText(trial, column))
                      : std::isinf(value) ? ""
                                          : QString::number(value, 'g', 7));
        }
        text += cells.join(separator) + '\n';
    }
    return text;
}

} // namespace ndtune
