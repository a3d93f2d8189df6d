#include "gui/space/glyphs.h"

#include "gui/widgets/look.h"

#include <QPainter>
#include <QPalette>
#include <QPen>
#include <QPointF>
#include <QPolygonF>
#include <QRectF>
#include <QRgb>
#include <QSizeF>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ndtune {
namespace {

std::vector<QRgb> ramp(const std::vector<QRgb>& stops)
{
    std::vector<QRgb> colours;
    for (int step = 0; step < 256; ++step) {
        const double at = step / 255.0 * static_cast<double>(stops.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(at), stops.size() - 2);
        colours.push_back(blend(stops[below], stops[below + 1], at - static_cast<double>(below)).rgb());
    }
    return colours;
}

QPolygonF star(QPointF centre, double radius)
{
    QPolygonF points;
    for (int corner = 0; corner < 10; ++corner) {
        const double angle = corner * std::numbers::pi / 5;
        points << centre + QPointF(std::sin(angle), -std::cos(angle)) * radius * (corner % 2 ? 0.45 : 1);
    }
    return points;
}

} // namespace

const std::vector<QRgb>& timeColours()
{
    // Viridis, by Stéfan van der Walt and Nathaniel Smith (CC0).
    static const auto colours =
        ramp({0xfde725, 0xb5de2b, 0x6ece58, 0x35b779, 0x1f9e89, 0x26828e, 0x31688e, 0x3e4989, 0x482878, 0x440154});
    return colours;
}

const std::vector<QRgb>& ratioColours()
{
    static const auto colours = ramp({0x2458b0, 0x7fa8dc, 0xdddddd, 0xe8927a, 0xb0262c});
    return colours;
}

const std::vector<QRgb>& figureColours()
{
    static const auto colours = ramp({0xfdeedc, 0xf9b36e, 0xe8703a, 0xb5352c, 0x5e1224});
    return colours;
}

Glyph glyphOf(Status failure)
{
    switch (failure) {
    case Status::Wrong:
    case Status::Overrun:
    case Status::Hazard:
        return Glyph::Wrong;
    case Status::Crashed:
        return Glyph::Crashed;
    case Status::Timeout:
        return Glyph::TimedOut;
    default:
        return Glyph::Refused;
    }
}

QString glyphName(Glyph glyph)
{
    const char* const names[] = {"winner",    "baseline",   "tie",   "predicted, not measured",
                                 "untried",   "illegal",    "wrong", "crashed",
                                 "timed out", "did not run"};
    return names[static_cast<int>(glyph)];
}

QColor glyphGround(Glyph glyph, const QPalette& palette)
{
    const QColor base = palette.color(QPalette::Base);
    switch (glyph) {
    case Glyph::Predicted:
        return blend(timeColours()[90], base, predictedFading);
    case Glyph::Untried:
        return blend(base, palette.color(QPalette::Text), 0.13);
    case Glyph::Wrong:
        return {0xd0, 0x30, 0x30};
    case Glyph::Crashed:
        return {0xc0, 0x30, 0x90};
    case Glyph::TimedOut:
        return {0xd0, 0x70, 0x10};
    case Glyph::Refused:
        return {0x80, 0x60, 0x58};
    default:
        return base;
    }
}

void drawGlyph(QPainter& painter, Glyph glyph, const QRectF& cell, const QPalette& palette)
{
    const QPointF centre = cell.center();
    const double side = std::min(cell.width(), cell.height());
    const double reach = std::clamp(side * 0.3, 2.0, 7.0);
    const double marker = std::clamp(side * 0.55, 6.5, 11.0);
    const auto line = [&](double x1, double y1, double x2, double y2) {
        painter.drawLine(centre + QPointF(x1, y1) * reach, centre + QPointF(x2, y2) * reach);
    };
    const auto faint = [&](double part) {
        return blend(palette.color(QPalette::Base), palette.color(QPalette::Text), part);
    };
    painter.setPen(QPen(Qt::white, 1.4));
    painter.setBrush(Qt::NoBrush);
    switch (glyph) {
    case Glyph::Winner:
    case Glyph::Baseline:
    case Glyph::Tie:
        // White in black shows on every colour of the scale.
        painter.setPen(QPen(Qt::black, 1.1));
        painter.setBrush(Qt::white);
        if (glyph == Glyph::Winner)
            painter.drawPolygon(star(centre, marker * 1.15));
        else if (glyph == Glyph::Baseline)
            painter.drawRect(QRectF(centre - QPointF(marker, marker) * 0.55, QSizeF(marker, marker) * 1.1));
        else
            painter.drawEllipse(centre, marker * 0.38, marker * 0.38);
        break;
    case Glyph::Predicted:
    case Glyph::Untried:
        painter.fillRect(QRectF(centre - QPointF(1, 1), QSizeF(2, 2)), faint(side < 8 ? 0.24 : 0.45));
        break;
    case Glyph::Illegal:
        break;
    case Glyph::Wrong:
        line(-1, -1, 1, 1);
        line(-1, 1, 1, -1);
        break;
    case Glyph::Crashed:
        line(0, -1.2, 0, 0.3);
        line(0, 1, 0, 1.1);
        break;
    case Glyph::TimedOut:
        line(-1, -1, 1, -1);
        line(1, -1, -1, 1);
        line(-1, 1, 1, 1);
        line(1, 1, -1, -1);
        break;
    case Glyph::Refused:
        line(-1, 0, 1, 0);
        break;
    }
}

} // namespace ndtune
