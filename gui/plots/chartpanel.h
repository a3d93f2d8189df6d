#pragma once

#include "engine/qt/chart.h"
#include "gui/shell/panel.h"

class QCustomPlot;
class QTabBar;
class QToolButton;

namespace ndtune {

struct RunRecord;

/// The timing plots, one at a time.
class ChartPanel : public Panel {
public:
    explicit ChartPanel(Workbench& workbench);

    void refresh() override;
    void showChart(ChartKind kind);
    const Chart& chart() const { return m_chart; }
    /// PNG, PDF or CSV, by the name's ending.
    void exportTo(const QString& path);

private:
    ChartKind kind() const;
    Chart currentChart(bool thinned) const;
    void addSeries(const Chart::Series& series, QStringList& named);
    void arrangeAxes();
    void fitRanges();
    /// The trial of the nearest point within reach, or -1.
    int trialNear(const QPoint& position) const;

    QTabBar* m_tabs;
    QToolButton* m_logX;
    QToolButton* m_logY;
    QToolButton* m_rate;
    QCustomPlot* m_plot;
    Chart m_chart;
    const RunRecord* m_shown = nullptr;
    bool m_zoomed = false; ///< the user chose the ranges, so new data leaves them alone
    QPoint m_pressed;
};

} // namespace ndtune
