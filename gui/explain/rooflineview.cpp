#include "gui/explain/rooflineview.h"

#include "gui/widgets/look.h"

#include <QPalette>
#include <QPen>
#include <QPointF>
#include <QPolygonF>
#include <QRectF>

#include <algorithm>
#include <cmath>

namespace ndtune {

namespace {

QString rateNumber(double rate)
{
    return QString::number(rate, rate < 100 ? 'g' : 'f', rate < 100 ? 3 : 0);
}

bool hasArithmetic(const Roofline& roofline)
{
    return roofline.gflopsPerSecond > 0 && roofline.peakGflops > 0;
}

} // namespace

RooflineView::RooflineView()
{
    setAccessibleName("Roofline");
    setFont(smallFont(font()));
}

void RooflineView::setPoints(std::vector<Point> points)
{
    std::erase_if(points, [](const Point& point) { return point.roofline.shareOfCopy() <= 0; });
    m_points = std::move(points);
    setVisible(!m_points.empty());
    if (m_points.empty())
        return;
    const int line = fontMetrics().height();
    setFixedHeight(hasArithmetic(m_points[0].roofline) ? 10 * line
                                                       : (static_cast<int>(m_points.size()) + 1) * (line + 3) + 6);
    setAccessibleDescription(QString("%1 of %2 GB/s")
                                 .arg(rateNumber(m_points.back().roofline.gbPerSecond),
                                      rateNumber(m_points.back().roofline.copyGbPerSecond)));
    update();
}

void RooflineView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    if (hasArithmetic(m_points.at(0).roofline))
        drawRoofs(painter);
    else
        drawBars(painter);
}

void RooflineView::drawBars(QPainter& painter) const
{
    const int line = fontMetrics().height() + 3;
    const double roof = m_points[0].roofline.copyGbPerSecond;
    double most = roof;
    for (const Point& point : m_points)
        most = std::max(most, point.roofline.gbPerSecond);
    const double room = width() - 12 - fontMetrics().horizontalAdvance("8888 GB/s");
    int y = 3;
    const auto bar = [&](double rate, const QColor& colour, const QString& inside) {
        const QRectF shape(4, y + 2, std::max(1.0, room * rate / most), line - 4);
        painter.fillRect(shape, colour);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QRectF(8, y, room, line), Qt::AlignVCenter, inside);
        painter.drawText(QRectF(shape.right() + 4, y, width(), line), Qt::AlignVCenter, rateNumber(rate) + " GB/s");
        y += line;
    };
    for (const Point& point : m_points)
        bar(point.roofline.gbPerSecond, point.colour, {});
    bar(roof, blend(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.18), "a plain copy");
}

void RooflineView::drawRoofs(QPainter& painter) const
{
    const int line = fontMetrics().height();
    const Roofline& first = m_points[0].roofline;
    const double ridge = first.peakGflops / first.copyGbPerSecond;
    double left = ridge / 30;
    double right = ridge * 8;
    double bottom = first.peakGflops / 60;
    for (const Point& point : m_points) {
        left = std::min(left, point.roofline.flops / point.roofline.bytes / 3);
        right = std::max(right, point.roofline.flops / point.roofline.bytes * 3);
        bottom = std::min(bottom, point.roofline.gflopsPerSecond / 2.5);
    }
    const double top = first.peakGflops * 1.2;
    const QRectF area = QRectF(rect()).adjusted(line + 4, line + 4, -6, -line - 4);
    const auto at = [&](double intensity, double rate) {
        return QPointF(area.left() + area.width() * std::log(intensity / left) / std::log(right / left),
                       area.bottom() - area.height() * std::log(rate / bottom) / std::log(top / bottom));
    };
    const QColor quiet = accents(palette()).quiet;
    painter.setPen(blend(quiet, palette().color(QPalette::Base), 0.5));
    painter.drawPolyline(QPolygonF({area.topLeft(), area.bottomLeft(), area.bottomRight()}));
    const double start = std::max(left, bottom / first.copyGbPerSecond);
    painter.setPen(QPen(palette().color(QPalette::Text), 1.5));
    painter.drawPolyline(QPolygonF(
        {at(start, start * first.copyGbPerSecond), at(ridge, first.peakGflops), at(right, first.peakGflops)}));
    painter.setPen(quiet);
    painter.drawText(QRectF(area.left(), 2, area.width(), line), Qt::AlignRight,
                     rateNumber(first.peakGflops) + " GFLOP/s");
    painter.drawText(area.adjusted(4, 0, 0, 0), Qt::AlignLeft | Qt::AlignTop,
                     "copy:\n" + rateNumber(first.copyGbPerSecond) + " GB/s");
    painter.drawText(QRectF(area.left(), area.bottom() + 2, area.width(), line), Qt::AlignCenter,
                     "operations a byte: " + QString::number(first.flops / first.bytes, 'g', 2));
    for (const Point& point : m_points) {
        const Roofline& launch = point.roofline;
        if (!hasArithmetic(launch))
            continue;
        const double intensity = launch.flops / launch.bytes;
        const QPointF dot = at(intensity, std::min(top, launch.gflopsPerSecond));
        painter.setPen(QPen(point.colour, 1, Qt::DotLine));
        painter.drawLine(dot, at(intensity, std::min(first.peakGflops, intensity * first.copyGbPerSecond)));
        painter.setPen(palette().color(QPalette::Base));
        painter.setBrush(point.colour);
        painter.drawEllipse(dot, 4.5, 4.5);
    }
    painter.setPen(quiet);
    painter.translate(2, area.center().y());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, 0, line), Qt::AlignCenter | Qt::TextDontClip, "GFLOP/s (log)");
}

} // namespace ndtune
