#pragma once

#include "gui/space/mapimage.h"

#include <QWidget>

class QCPColorScale;
class QCustomPlot;

namespace ndtune {

/// Draws a grid of cells with its axes and colour scale, and turns the mouse and the keys into cells.
class HeatMap : public QWidget {
    Q_OBJECT

public:
    HeatMap();

    /// Shows the whole of a new grid.
    void setAxes(const SpaceGrid& grid, const Projection& projection);
    void setImage(MapImage image, std::optional<GridCell> selected, const QString& hint);
    const MapImage& image() const { return m_image; }
    void resetZoom();
    /// The corners of the rectangle that the user dragged out.
    std::optional<std::pair<GridCell, GridCell>> region() const { return m_region; }
    /// In the plot's pixels.
    QPoint centreOf(GridCell cell) const;
    QCustomPlot& plot() const { return *m_plot; }

    /// The words for a cell's tooltip.
    std::function<QString(GridCell)> describe;

signals:
    void picked(ndtune::GridCell cell);
    void regionChanged();
    /// By a double click or Enter.
    void activated();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Cells;

    GridCell cellAt(const QPoint& position) const;
    bool handleMouse(QMouseEvent* event);
    bool handleKey(const QKeyEvent* event);
    void zoom(double factor, QPointF centre);
    void keepInBounds();
    void extendRegion(GridCell to);
    void pick(GridCell cell);

    QCustomPlot* m_plot;
    QCPColorScale* m_scale;
    MapImage m_image;
    QString m_hint;
    QSize m_size;
    std::optional<qint64> m_framed; ///< the palette that the axes and the scale were last drawn in
    std::optional<GridCell> m_selected;
    std::optional<GridCell> m_anchor;
    std::optional<std::pair<GridCell, GridCell>> m_region;
    QPoint m_lastPosition;
};

} // namespace ndtune
