#pragma once

#include "engine/qt/chart.h"
#include "gui/model/exports.h"
#include "gui/model/selection.h"
#include "gui/widgets/panel.h"

#include <QResizeEvent>
#include <QString>

#include <memory>
#include <vector>

class QComboBox;
class QToolButton;

namespace ndtune {

class ChartView;

/// Some of the timing plots, one at a time.
class ChartPanel : public Panel {
public:
    ChartPanel(Selection& selection, Exports& exports, std::vector<ChartKind> kinds);

    void refresh() override;
    void showChart(ChartKind kind);
    const Chart& chart() const;
    /// PNG, PDF or CSV, by the name's ending.
    void exportTo(const QString& path);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    ChartKind kind() const;
    Chart currentChart(bool thinned) const;

    Exports& m_exports;
    std::vector<ChartKind> m_kinds;
    QComboBox* m_choice;
    QToolButton* m_logX;
    QToolButton* m_logY;
    QToolButton* m_rate;
    ChartView* m_plot;
    std::weak_ptr<RunDocument> m_shown; ///< the run whose trials the chart names
};

} // namespace ndtune
