#pragma once

#include "gui/model/mapfacets.h"
#include "gui/model/mapfigures.h"
#include "gui/space/mapimage.h"

#include <QPainter>
#include <QResizeEvent>
#include <QString>
#include <QWidget>

#include <vector>

class QGridLayout;

namespace ndtune {

class HeatMap;
class MapLegend;

/// Maps side by side, on one scale, over their legend.
class MapGroup : public QWidget {
    Q_OBJECT

public:
    struct Content {
        std::vector<MapFacet> facets;
        RunPointer other; ///< that ratios are against
        const MapFigures* figures = nullptr;
        bool predicts = false;
        double limit = 5; ///< the factor at which the colours end
        QString hint;     ///< where there are no facets, or no axes
    };

    MapGroup();

    void setContent(const Content& content);
    /// How many maps fit at a useful size.
    std::size_t room() const;
    HeatMap& map(std::size_t place = 0) const { return *m_maps.at(place).view; }
    const SpaceGrid& grid(std::size_t place = 0) const { return m_maps.at(place).grid; }
    std::size_t count() const { return m_maps.size(); }
    /// The candidates of a dragged region in one of the run's maps; empty where there is none.
    std::vector<Configuration> dragged(const RunPointer& run) const;
    /// One for each of the run's cells that has a candidate and no measurement.
    std::vector<Configuration> untried(const RunPointer& run) const;
    std::size_t untriedCount(const RunPointer& run) const;
    void resetZoom();
    /// The maps and the legend, as on the screen.
    void draw(QPainter& painter) const;
    QString csv() const;

signals:
    void picked(const ndtune::RunPointer& run, const ndtune::Configuration& configuration);
    void viewChanged();
    void activated();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Map {
        MapFacet facet;
        unsigned axesRevision = 0;
        SpaceGrid grid;
        HeatMap* view = nullptr;
    };

    void layOut(const std::vector<MapFacet>& facets);
    HeatMap* makeView(std::size_t place);
    MapImage imageOf(const Map& map) const;
    void arrange();
    void updateLegend();

    Content m_content;
    std::vector<Map> m_maps;
    QGridLayout* m_layout;
    MapLegend* m_legend;
    int m_columns = 0;
};

} // namespace ndtune
