#include "gui/space/heatmap.h"

#include "engine/qt/qtext.h"
#include "gui/space/mapcells.h"
#include "gui/widgets/look.h"

#include <QPalette>
#include <QPen>
#include <QRectF>
#include <QSize>
#include <QSizePolicy>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

bool pans(const QMouseEvent& event)
{
    return event.buttons() & Qt::MiddleButton || (event.buttons() && event.modifiers() & Qt::ControlModifier);
}

} // namespace

HeatMap::HeatMap()
{
    setAccessibleName("Heat map of the search space");
    setAccessibleDescription("Arrows move the selection, Shift extends it, Enter measures, plus and minus zoom.");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(110, 80);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void HeatMap::setAxes(const SpaceGrid& grid, const MapProjection& projection, const QString& caption)
{
    m_axes = MapAxes(grid, projection, caption);
    m_viewport.reset({grid.width(), grid.height()});
    m_viewport.setArea(m_axes.cellArea(rect(), font()));
    m_image = {};
    m_anchor.reset();
    m_region.reset();
}

void HeatMap::setImage(MapImage image, std::optional<GridCell> selected, const QString& hint)
{
    m_image = std::move(image);
    m_selected = selected;
    m_hint = hint;
    update();
}

bool HeatMap::showsNumbers() const
{
    return !m_image.colours.isNull() && cellsHoldNumbers(m_viewport, font());
}

void HeatMap::resetZoom()
{
    m_viewport.reset(m_viewport.cells());
    changeView();
}

void HeatMap::changeView()
{
    update();
    emit viewChanged();
}

void HeatMap::resizeEvent(QResizeEvent*)
{
    m_viewport.setArea(m_axes.cellArea(rect(), font()));
    emit viewChanged();
}

void HeatMap::draw(QPainter& painter) const
{
    painter.fillRect(rect(), palette().base());
    if (m_image.colours.isNull()) {
        painter.setPen(accents(palette()).quiet);
        painter.drawText(rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, m_hint);
        return;
    }
    m_axes.draw(painter, m_viewport, palette());
    drawMapCells(painter, m_image, m_viewport, palette());
}

void HeatMap::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    draw(painter);
    if (m_image.colours.isNull() || (!m_region && !m_selected))
        return;
    const QRectF outline =
        m_region ? m_viewport.rectOf(m_region->first, m_region->second) : m_viewport.rectOf(*m_selected);

    painter.setClipRect(m_viewport.area().adjusted(-3, -3, 3, 3));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().color(QPalette::Base), 3));
    painter.drawRect(outline.adjusted(-1, -1, 1, 1));
    painter.setPen(
        QPen(palette().color(QPalette::Text), hasFocus() ? 2 : 1.3, m_region ? Qt::DashLine : Qt::SolidLine));
    painter.drawRect(outline.adjusted(-1, -1, 1, 1));
    painter.setClipping(false);
    drawMapMarkers(painter, m_image, m_viewport, palette());
}

void HeatMap::pick(GridCell cell)
{
    m_region.reset();
    m_selected = cell;
    emit picked(cell);
    changeView();
}

void HeatMap::mousePressEvent(QMouseEvent* event)
{
    m_lastPosition = event->position();
    m_anchor.reset();
    if (m_image.colours.isNull() || !m_viewport.area().contains(event->pos()) || pans(*event) ||
        (event->button() == Qt::RightButton && m_region))
        return;
    m_anchor = m_viewport.cellAt(event->position());
    pick(*m_anchor);
}

void HeatMap::mouseDoubleClickEvent(QMouseEvent* event)
{
    mousePressEvent(event);
    if (m_anchor && event->button() == Qt::LeftButton)
        emit activated();
}

void HeatMap::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF moved = event->position() - std::exchange(m_lastPosition, event->position());
    const GridCell cell = m_viewport.cellAt(event->position());
    if (pans(*event)) {
        m_viewport.pan(moved);
        changeView();
    } else if (event->buttons() & Qt::LeftButton) {
        if (m_anchor && (m_region || cell != *m_anchor))
            m_region = {*m_anchor, cell};
        changeView();
    } else if (!m_image.colours.isNull() && m_viewport.area().contains(event->pos()) && describe) {
        QToolTip::showText(event->globalPosition().toPoint(), literalHtml(describe(cell)), this);
    } else {
        QToolTip::hideText();
    }
}

void HeatMap::wheelEvent(QWheelEvent* event)
{
    m_viewport.zoom(std::pow(0.8, event->angleDelta().y() / 120.0), event->position());
    changeView();
}

void HeatMap::keyPressEvent(QKeyEvent* event)
{
    const GridCell from = m_region ? m_region->second : m_selected.value_or(GridCell{});
    const int key = m_image.colours.isNull() ? 0 : event->key();
    if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        const QSize cells = m_viewport.cells();
        const GridCell to{std::clamp(from.x + (key == Qt::Key_Right) - (key == Qt::Key_Left), 0, cells.width() - 1),
                          std::clamp(from.y + (key == Qt::Key_Up) - (key == Qt::Key_Down), 0, cells.height() - 1)};
        m_viewport.reveal(to);
        if (!(event->modifiers() & Qt::ShiftModifier))
            return pick(to);
        m_region = {m_region ? m_region->first : from, to};
        changeView();
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        emit activated();
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        m_viewport.zoom(key == Qt::Key_Minus ? 1.5 : 1 / 1.5, m_viewport.rectOf(from).center());
        changeView();
    } else if (key == Qt::Key_0 || key == Qt::Key_Home) {
        resetZoom();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace ndtune
