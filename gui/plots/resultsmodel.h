#pragma once

#include "engine/qt/axiseffects.h"
#include "gui/model/selection.h"

#include <QAbstractTableModel>
#include <QChar>
#include <QModelIndex>
#include <QString>
#include <QVariant>

#include <optional>
#include <vector>

namespace ndtune {

/// A run's trials as a table. It sorts itself, on numbers: a proxy would take seconds over 65,536 rows.
class ResultsModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Call it again whenever the run has new data.
    void show(const RunPointer& run);
    void setFilter(const TrialFilter& filter);
    const Configuration& configuration(int row) const;
    int rowOf(const Configuration& configuration) const;
    int medianColumn() const { return static_cast<int>(m_axes.size()); }
    /// With a header. The times are plain numbers, in milliseconds.
    QString text(const std::vector<int>& rows, QChar separator) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    enum class Column { Median, Rate, Speedup, Min, Max, Noise, Samples, Status, Axis };

    Column columnKind(int column) const;
    /// Infinite where the cell is empty.
    double number(std::size_t trial, int column) const;
    QString cellText(std::size_t trial, int column) const;

    RunPointer m_run;
    std::vector<std::size_t> m_axes;
    std::vector<Column> m_columns; ///< after the axes
    TrialFilter m_filter;
    std::size_t m_seen = 0; ///< trials, with those that the filter keeps out
    std::vector<std::size_t> m_order;
    std::vector<double> m_keys; ///< by trial: what `m_order` was last sorted by, ascending
    unsigned m_axesRevision = 0;
    double m_baselineMs = 0;
    std::optional<std::size_t> m_winner;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace ndtune
