#pragma once

#include "gui/model/devices.h"
#include "gui/model/exports.h"
#include "gui/model/measuring.h"
#include "gui/model/selection.h"
#include "gui/space/mapimage.h"
#include "gui/widgets/panel.h"

#include <QAction>
#include <QString>

#include <vector>

class QComboBox;
class QMenu;
class QToolButton;

namespace ndtune {

class GlyphLegend;
class HeatMap;

/// The search space as a heat map, with the choice of its axes and colours.
class SpacePanel : public Panel {
public:
    SpacePanel(Selection& selection, Measuring& measuring, Devices& devices, Exports& exports);

    void refresh() override;
    void project(const Projection& projection);
    const SpaceGrid& grid() const { return m_grid; }
    HeatMap& map() const { return *m_map; }
    /// PNG, PDF or CSV, by the name's ending.
    void exportTo(const QString& path);

private:
    void layOut();
    void fillOthersMenu();
    QMenu* makeViewMenu();

    QString hint() const;
    /// The dragged region's candidates, or else the selected one.
    std::vector<Configuration> chosen() const;
    void updateMeasureAction();

    Measuring& m_measuring;
    Devices& m_devices;
    Exports& m_exports;
    QComboBox* m_x;
    QComboBox* m_y;
    QToolButton* m_others;
    QComboBox* m_colouring;
    QAction* m_measure;
    HeatMap* m_map;
    GlyphLegend* m_legend;

    RunPointer m_run; ///< that the grid is laid out for
    unsigned m_axesRevision = 0;
    Projection m_projection;
    SpaceGrid m_grid;
    double m_limit = 5;
};

} // namespace ndtune
