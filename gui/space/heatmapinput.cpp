#include "gui/space/heatmap.h"

#include "engine/qt/qtext.h"

#include <qcustomplot.h>

#include <QToolTip>

namespace ndtune {

bool HeatMap::eventFilter(QObject*, QEvent* event)
{
    if (m_image.colours.isNull())
        return false;
    switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseButtonRelease:
    case QEvent::MouseMove:
        return handleMouse(static_cast<QMouseEvent*>(event));
    case QEvent::KeyPress:
        return handleKey(static_cast<QKeyEvent*>(event));
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        zoom(std::pow(0.8, wheel->angleDelta().y() / 120.0),
             {m_plot->xAxis->pixelToCoord(wheel->position().x()), m_plot->yAxis->pixelToCoord(wheel->position().y())});
        return true;
    }
    case QEvent::FocusIn:
    case QEvent::FocusOut:
        m_plot->replot(QCustomPlot::rpQueuedReplot);
        return false;
    default:
        return false;
    }
}

bool HeatMap::handleMouse(QMouseEvent* event)
{
    const QPoint before = std::exchange(m_lastPosition, event->pos());
    const bool inside = m_plot->axisRect()->rect().contains(event->pos());
    const GridCell cell = cellAt(event->pos());
    const bool pans =
        event->buttons() & Qt::MiddleButton || (event->buttons() && event->modifiers() & Qt::ControlModifier);
    if (event->type() == QEvent::MouseButtonRelease) {
        m_anchor.reset();
    } else if (event->type() != QEvent::MouseMove) {
        m_plot->setFocus();
        if (!inside || pans || (event->button() == Qt::RightButton && m_region))
            return true;
        pick(cell);
        m_anchor = cell;
        if (event->type() == QEvent::MouseButtonDblClick && event->button() == Qt::LeftButton)
            emit activated();
    } else if (pans) {
        m_plot->xAxis->moveRange(m_plot->xAxis->pixelToCoord(before.x()) -
                                 m_plot->xAxis->pixelToCoord(event->pos().x()));
        m_plot->yAxis->moveRange(m_plot->yAxis->pixelToCoord(before.y()) -
                                 m_plot->yAxis->pixelToCoord(event->pos().y()));
        keepInBounds();
    } else if (event->buttons() & Qt::LeftButton) {
        if (m_anchor && (m_region || cell != *m_anchor))
            extendRegion(cell);
    } else if (inside && describe) {
        QToolTip::showText(event->globalPosition().toPoint(), literalHtml(describe(cell)), m_plot);
    } else {
        QToolTip::hideText();
    }
    return true;
}

bool HeatMap::handleKey(const QKeyEvent* event)
{
    const GridCell from = m_region ? m_region->second : m_selected.value_or(GridCell{});
    const int key = event->key();
    if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        const GridCell to{std::clamp(from.x + (key == Qt::Key_Right) - (key == Qt::Key_Left), 0, m_size.width() - 1),
                          std::clamp(from.y + (key == Qt::Key_Up) - (key == Qt::Key_Down), 0, m_size.height() - 1)};
        for (const auto& [axis, at] : {std::pair(m_plot->xAxis, to.x), std::pair(m_plot->yAxis, to.y)})
            axis->moveRange(std::max(0.0, at + 0.5 - axis->range().upper) +
                            std::min(0.0, at - 0.5 - axis->range().lower));
        m_anchor = m_region ? m_region->first : from;
        if (event->modifiers() & Qt::ShiftModifier)
            extendRegion(to);
        else
            pick(to);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        emit activated();
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom(key == Qt::Key_Minus ? 1.5 : 1 / 1.5, QPointF(from.x, from.y));
    } else if (key == Qt::Key_0 || key == Qt::Key_Home) {
        resetZoom();
    } else {
        return false;
    }
    return true;
}

void HeatMap::pick(GridCell cell)
{
    m_region.reset();
    m_selected = cell;
    emit regionChanged();
    emit picked(cell);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void HeatMap::extendRegion(GridCell to)
{
    m_region = {*m_anchor, to};
    emit regionChanged();
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void HeatMap::zoom(double factor, QPointF centre)
{
    for (const auto& [axis, at] : {std::pair(m_plot->xAxis, centre.x()), std::pair(m_plot->yAxis, centre.y())}) {
        if (factor > 1 || axis->range().size() * factor >= 3)
            axis->scaleRange(factor, at);
    }
    keepInBounds();
}

void HeatMap::resetZoom()
{
    zoom(1e5, {});
}

void HeatMap::keepInBounds()
{
    m_plot->xAxis->setRange(m_plot->xAxis->range().bounded(-0.5, m_size.width() - 0.5));
    m_plot->yAxis->setRange(m_plot->yAxis->range().bounded(-0.5, m_size.height() - 0.5));
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace ndtune
