#pragma once

#include "engine/qt/spacegrid.h"

#include <QPointF>
#include <QRect>
#include <QRectF>
#include <QSize>
#include <QSizeF>

namespace ndtune {

/// Which part of a grid is in view, and where its cells lie in pixels. Row 0 is at the bottom.
class MapViewport {
public:
    /// Shows the whole of a grid of this size.
    void reset(QSize cells);
    void setArea(const QRect& area) { m_area = area; }

    QSize cells() const { return m_cells; }
    const QRect& area() const { return m_area; }
    QSizeF cellSize() const { return {m_area.width() / m_view.width(), m_area.height() / m_view.height()}; }
    /// The cells of which any part is in view.
    QRect visibleCells() const;
    /// The nearest, for a position outside.
    GridCell cellAt(const QPointF& position) const;
    /// Of the cells from one corner to the other.
    QRectF rectOf(GridCell a, GridCell b) const;
    QRectF rectOf(GridCell cell) const { return rectOf(cell, cell); }

    /// A factor above 1 shows more cells. What is at `position` stays there.
    void zoom(double factor, const QPointF& position);
    void pan(const QPointF& pixels);
    void reveal(GridCell cell);

private:
    QPointF coordinatesAt(const QPointF& position) const;
    void keepInBounds();

    QSize m_cells{1, 1};
    QRectF m_view{0, 0, 1, 1}; ///< in cells
    QRect m_area;
};

} // namespace ndtune
