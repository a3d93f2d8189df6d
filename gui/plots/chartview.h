#pragma once

#include "engine/qt/chart.h"

#include <functional>
#include <qcustomplot.h>

namespace ndtune {

/// Draws a chart, and turns the mouse into its trials.
class ChartView : public QCustomPlot {
public:
    struct Look {
        ChartKind kind = ChartKind::Ranking;
        bool logX = false;
        bool logY = false;
        QString hint; ///< in place of an empty chart
    };

    ChartView();

    void setChart(Chart chart, const Look& look);
    const Chart& chart() const { return m_chart; }
    bool hasCategories() const { return m_look.kind == ChartKind::Ranking || m_look.kind == ChartKind::Samples; }
    /// How many of the run's configurations can be named side by side.
    std::size_t rankingRoom(const RunIndex& index);
    /// The next chart sets the ranges again.
    void forgetZoom() { m_zoomed = false; }

    std::function<void(std::size_t trial)> picked;
    /// The words for a point's tooltip.
    std::function<QString(std::size_t trial)> describe;

private:
    void addSeries(const Chart::Series& series, QStringList& named);
    void arrangeAxes();
    void fitRanges();
    /// The trial of the nearest point within reach, or -1.
    int trialNear(const QPoint& position) const;

    Chart m_chart;
    Look m_look;
    bool m_zoomed = false; ///< the user chose the ranges, so new data leaves them alone
    QPoint m_pressed;
    int m_rankingRoom = 2;
};

} // namespace ndtune
