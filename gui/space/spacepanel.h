#pragma once

#include "gui/model/exports.h"
#include "gui/model/measuring.h"
#include "gui/model/rewrittenrun.h"
#include "gui/space/mapgroup.h"
#include "gui/widgets/panel.h"

#include <QAction>
#include <QResizeEvent>
#include <QString>

#include <vector>

class QComboBox;
class QMenu;

namespace ndtune {

class AxisChooser;

/// The search space as one or several maps, with the choice of their axes and colours.
class SpacePanel : public Panel {
public:
    SpacePanel(Selection& selection, Measuring& measuring, MapFigures& figures, Devices& devices, Exports& exports);

    void refresh() override;
    void setSideBySide(const SideBySide& choice);
    const SpaceGrid& grid() const { return m_maps->grid(); }
    HeatMap& map() const { return m_maps->map(); }
    MapGroup& maps() const { return *m_maps; }
    /// PNG, PDF or CSV, by the name's ending.
    void exportTo(const QString& path);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QMenu* makeViewMenu();
    void listSideBySide();
    std::vector<MapFacet> facets() const;
    QString hint() const;
    /// The dragged region's candidates, or else the selected one.
    std::vector<Configuration> chosen() const;
    void updateActions();

    Measuring& m_measuring;
    MapFigures& m_figures;
    Devices& m_devices;
    Exports& m_exports;
    AxisChooser* m_axes;
    QComboBox* m_beside;
    QComboBox* m_comparison;
    QAction* m_measure;
    QAction* m_measureAll;
    MapGroup* m_maps;
    std::vector<SideBySide> m_choices; ///< as in m_beside
    SideBySide m_sideBySide;
    RewrittenRun m_rewritten;
    double m_limit = 5;
    bool m_predicts = true;
};

} // namespace ndtune
