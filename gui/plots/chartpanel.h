#pragma once

#include "engine/qt/chart.h"
#include "gui/shell/entry.h"
#include "gui/shell/panel.h"

class QTabBar;
class QToolButton;

namespace ndtune {

class ChartView;

/// The timing plots, one at a time.
class ChartPanel : public Panel {
public:
    explicit ChartPanel(Workbench& workbench);

    void refresh() override;
    void showChart(ChartKind kind);
    const Chart& chart() const;
    /// PNG, PDF or CSV, by the name's ending.
    void exportTo(const QString& path);

private:
    ChartKind kind() const;
    Chart currentChart(bool thinned) const;

    QTabBar* m_tabs;
    QToolButton* m_logX;
    QToolButton* m_logY;
    QToolButton* m_rate;
    ChartView* m_plot;
    std::weak_ptr<RunRecord> m_shown; ///< the run whose trials the chart names
};

} // namespace ndtune
