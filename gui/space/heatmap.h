#pragma once

#include "gui/space/mapaxes.h"
#include "gui/space/mapimage.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QPoint>
#include <QPointF>
#include <QResizeEvent>
#include <QString>
#include <QWheelEvent>
#include <QWidget>

#include <functional>
#include <optional>
#include <utility>

namespace ndtune {

/// Shows one map, and turns the mouse and the keys into its cells.
class HeatMap : public QWidget {
    Q_OBJECT

public:
    HeatMap();

    /// Shows the whole of a new grid.
    void setAxes(const SpaceGrid& grid, const MapProjection& projection, const QString& caption);
    /// `hint` stands in place of an empty image.
    void setImage(MapImage image, std::optional<GridCell> selected, const QString& hint);
    const MapImage& image() const { return m_image; }
    void resetZoom();
    bool showsNumbers() const;
    /// The corners of the rectangle that the user dragged out.
    std::optional<std::pair<GridCell, GridCell>> region() const { return m_region; }
    QPoint centreOf(GridCell cell) const { return m_viewport.rectOf(cell).center().toPoint(); }
    /// As on the screen, without the selection.
    void draw(QPainter& painter) const;

    /// The words for a cell's tooltip.
    std::function<QString(GridCell)> describe;

signals:
    void picked(ndtune::GridCell cell);
    /// The region or the zoom.
    void viewChanged();
    /// By a double click or Enter.
    void activated();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void pick(GridCell cell);
    void changeView();

    MapViewport m_viewport;
    MapAxes m_axes;
    MapImage m_image;
    QString m_hint;
    std::optional<GridCell> m_selected;
    std::optional<GridCell> m_anchor;
    std::optional<std::pair<GridCell, GridCell>> m_region;
    QPointF m_lastPosition;
};

} // namespace ndtune
