#include "gui/space/mapviewport.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

void MapViewport::reset(QSize cells)
{
    m_cells = cells.expandedTo({1, 1});
    m_view = QRectF({0, 0}, QSizeF(m_cells));
}

QRect MapViewport::visibleCells() const
{
    return m_view.adjusted(1e-6, 1e-6, -1e-6, -1e-6).toAlignedRect() & QRect({0, 0}, m_cells);
}

QPointF MapViewport::coordinatesAt(const QPointF& position) const
{
    return {m_view.x() + (position.x() - m_area.x()) / cellSize().width(),
            m_view.y() + (m_area.y() + m_area.height() - position.y()) / cellSize().height()};
}

GridCell MapViewport::cellAt(const QPointF& position) const
{
    const QPointF at = coordinatesAt(position);
    return {std::clamp(static_cast<int>(at.x()), 0, m_cells.width() - 1),
            std::clamp(static_cast<int>(at.y()), 0, m_cells.height() - 1)};
}

QRectF MapViewport::rectOf(GridCell a, GridCell b) const
{
    const QSizeF size = cellSize();
    return {m_area.x() + (std::min(a.x, b.x) - m_view.x()) * size.width(),
            m_area.y() + m_area.height() - (std::max(a.y, b.y) + 1 - m_view.y()) * size.height(),
            (std::abs(a.x - b.x) + 1) * size.width(), (std::abs(a.y - b.y) + 1) * size.height()};
}

void MapViewport::zoom(double factor, const QPointF& position)
{
    const QPointF centre = coordinatesAt(position);
    const auto scaled = [factor](double length, int whole) {
        return std::clamp(length * factor, std::min(3.0, 1.0 * whole), 1.0 * whole);
    };
    const QSizeF size(scaled(m_view.width(), m_cells.width()), scaled(m_view.height(), m_cells.height()));
    m_view = QRectF(QPointF(centre.x() - (centre.x() - m_view.x()) * size.width() / m_view.width(),
                            centre.y() - (centre.y() - m_view.y()) * size.height() / m_view.height()),
                    size);
    keepInBounds();
}

void MapViewport::pan(const QPointF& pixels)
{
    m_view.translate(-pixels.x() / cellSize().width(), pixels.y() / cellSize().height());
    keepInBounds();
}

void MapViewport::reveal(GridCell cell)
{
    m_view.translate(std::max(0.0, cell.x + 1 - m_view.right()) + std::min(0.0, cell.x - m_view.left()),
                     std::max(0.0, cell.y + 1 - m_view.bottom()) + std::min(0.0, cell.y - m_view.top()));
}

void MapViewport::keepInBounds()
{
    m_view.moveTo(std::clamp(m_view.x(), 0.0, std::max(0.0, m_cells.width() - m_view.width())),
                  std::clamp(m_view.y(), 0.0, std::max(0.0, m_cells.height() - m_view.height())));
}

} // namespace ndtune
