#include "gui/source/pictureview.h"

#include <QPainter>
#include <QWheelEvent>

#include <cmath>

namespace ndtune {

PictureView::PictureView(const QString& caption, QImage image) : m_caption(caption), m_image(std::move(image))
{
    setAccessibleName(caption);
    setToolTip(
        QString("%1 × %2. The wheel zooms; a double click fits it again.").arg(m_image.width()).arg(m_image.height()));
    setMinimumSize(40, 40);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::StrongFocus);
}

void PictureView::setView(double zoom, QPointF centre)
{
    m_zoom = std::clamp(zoom, 1.0, 4096.0);
    const double margin = 0.5 / m_zoom;
    m_centre = {std::clamp(centre.x(), margin, 1 - margin), std::clamp(centre.y(), margin, 1 - margin)};
    update();
}

QRectF PictureView::area() const
{
    return QRectF(rect()).adjusted(0, fontMetrics().height() + 2, 0, 0);
}

QRectF PictureView::placed() const
{
    const QSizeF size = QSizeF(m_image.size()).scaled(area().size(), Qt::KeepAspectRatio) * m_zoom;
    QRectF place(area().center() - QPointF(size.width() * m_centre.x(), size.height() * m_centre.y()), size);
    if (size.height() < area().height())
        place.moveTop(area().top());
    return place;
}

void PictureView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.drawText(rect(), Qt::AlignHCenter | Qt::AlignTop,
                     fontMetrics().elidedText(m_caption, Qt::ElideRight, width()));
    painter.setClipRect(area());
    const QSize pixels = (placed().size() * devicePixelRatioF()).toSize().expandedTo({1, 1});
    if (pixels.width() >= m_image.width()) {
        painter.drawImage(placed(), m_image);
        return;
    }
    if (m_reduced.size() != pixels)
        m_reduced = m_image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    painter.drawImage(placed(), m_reduced);
}

void PictureView::wheelEvent(QWheelEvent* event)
{
    const double factor = std::pow(1.4, event->angleDelta().y() / 120.0);
    const QRectF place = placed();
    const QPointF under((event->position().x() - place.x()) / place.width(),
                        (event->position().y() - place.y()) / place.height());
    emit viewChanged(m_zoom * factor, under + (m_centre - under) / factor);
}

void PictureView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const QPointF step((key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up));
    const double factor = key == Qt::Key_Plus || key == Qt::Key_Equal ? 2 : key == Qt::Key_Minus ? 0.5 : 1;
    if (step.isNull() && factor == 1)
        QWidget::keyPressEvent(event);
    else
        emit viewChanged(m_zoom * factor, m_centre + step * 0.2 / m_zoom);
}

void PictureView::mousePressEvent(QMouseEvent* event)
{
    m_dragged = event->position();
}

void PictureView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF moved = event->position() - m_dragged;
    m_dragged = event->position();
    emit viewChanged(m_zoom, m_centre - QPointF(moved.x() / placed().width(), moved.y() / placed().height()));
}

void PictureView::mouseDoubleClickEvent(QMouseEvent*)
{
    emit viewChanged(1, {0.5, 0.5});
}

} // namespace ndtune
