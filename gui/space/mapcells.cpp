#include "gui/space/mapcells.h"

#include "gui/widgets/look.h"

#include <QColor>
#include <QFontInfo>
#include <QFontMetricsF>
#include <QPainter>
#include <QPen>
#include <QPointF>
#include <QRect>
#include <QRectF>
#include <QSizeF>

#include <algorithm>
#include <optional>

namespace ndtune {

namespace {

/// The largest that fits four digits in a cell, or nothing where even the smallest legible one does not.
std::optional<QFont> numberFont(const QSizeF& cell, QFont font)
{
    const int largest = QFontInfo(font).pixelSize();
    for (int pixels = largest; pixels >= 8; --pixels) {
        font.setPixelSize(pixels);
        const QFontMetricsF metrics(font);
        if (metrics.horizontalAdvance("8888") + 1 <= cell.width() && metrics.capHeight() + 2 <= cell.height())
            return font;
    }
    return std::nullopt;
}

class CellPainter {
public:
    CellPainter(QPainter& painter, const MapImage& image, const MapViewport& viewport, const QPalette& palette)
        : m_painter(painter), m_image(image), m_viewport(viewport), m_palette(palette),
          m_visible(viewport.visibleCells()), m_size(viewport.cellSize()), m_font(numberFont(m_size, painter.font())),
          m_isBars(viewport.cells().height() == 1)
    {
    }

    void draw()
    {
        m_painter.save();
        m_painter.setClipRect(m_viewport.area());
        if (m_isBars)
            forEachCell([&](GridCell cell) { m_painter.fillRect(shapeOf(cell), colourOf(cell)); });
        else
            m_painter.drawImage(
                m_viewport.rectOf({m_visible.left(), m_visible.top()}, {m_visible.right(), m_visible.bottom()}),
                m_image.colours.copy(m_visible).mirrored());
        if (std::min(m_size.width(), m_size.height()) >= 6)
            drawGaps();
        drawGlyphs();
        if (m_font)
            drawNumbers();
        m_painter.restore();
        drawMarkers();
    }

    void drawMarkers()
    {
        m_painter.save();
        m_painter.setRenderHint(QPainter::Antialiasing);
        for (const auto& [cell, glyph] : m_image.markers) {
            if (!m_visible.contains(cell.x, cell.y))
                continue;
            QRectF place = shapeOf(cell);
            // The number keeps the middle.
            const bool hasNumber = m_font && m_image.values[offsetOf(cell)] > 0;
            if (m_isBars)
                place.setTop(place.bottom() - 18);
            else if (hasNumber && m_size.width() >= 56)
                place = QRectF(place.left() + 2, place.center().y() - 6, 12, 12);
            else if (hasNumber)
                place = QRectF(place.topLeft() - QPointF(2, 3), QSizeF(8, 8));
            drawGlyph(m_painter, glyph, place, m_palette);
        }
        m_painter.restore();
    }

private:
    template <typename Visit>
    void forEachCell(Visit visit) const
    {
        for (int y = m_visible.top(); y <= m_visible.bottom(); ++y) {
            for (int x = m_visible.left(); x <= m_visible.right(); ++x)
                visit(GridCell{x, y});
        }
    }

    std::size_t offsetOf(GridCell cell) const
    {
        return static_cast<std::size_t>(std::ptrdiff_t{cell.y} * m_viewport.cells().width() + cell.x);
    }

    QColor colourOf(GridCell cell) const { return m_image.colours.pixel(cell.x, cell.y); }

    /// A bar's height is its value, from 0, and cut at the scale's end.
    QRectF shapeOf(GridCell cell) const
    {
        QRectF shape = m_viewport.rectOf(cell);
        if (m_isBars) {
            const double part = std::min(1.0, m_image.values[offsetOf(cell)] / m_image.scale.high);
            shape.setTop(shape.bottom() - std::max(std::min(shape.height(), 36.0), shape.height() * part));
        }
        return shape;
    }

    void drawGaps()
    {
        const QRect& area = m_viewport.area();
        m_painter.setPen(QPen(m_palette.color(QPalette::Base), 1));
        for (int x = m_visible.left(); x <= m_visible.right(); ++x) {
            const int left = qRound(m_viewport.rectOf({x, 0}).left());
            m_painter.drawLine(left, area.top(), left, area.bottom());
        }
        for (int y = m_visible.top(); y <= m_visible.bottom() && m_size.height() >= 9; ++y) {
            const int top = qRound(m_viewport.rectOf({0, y}).top());
            m_painter.drawLine(area.left(), top, area.right(), top);
        }
    }

    /// In cells too small for a glyph, the first few failures still get one, on a patch of their colour.
    void drawGlyphs()
    {
        const bool roomy = std::min(m_size.width(), m_size.height()) >= 4;
        int patches = 150;
        if (!roomy && m_image.glyphsInUse < 1U << static_cast<int>(Glyph::Wrong))
            return;
        forEachCell([&](GridCell cell) {
            const std::optional<Glyph> glyph = m_image.glyphs[offsetOf(cell)];
            if (!glyph || *glyph == Glyph::Illegal || (*glyph == Glyph::Predicted && m_font) ||
                (!roomy && (*glyph < Glyph::Wrong || --patches < 0)))
                return;
            QRectF place = shapeOf(cell);
            if (!roomy) {
                place = QRectF(place.center() - QPointF(3.5, 3.5), QSizeF(7, 7));
                m_painter.fillRect(place, glyphGround(*glyph, m_palette));
            }
            m_painter.setRenderHint(QPainter::Antialiasing, roomy && *glyph >= Glyph::Wrong);
            drawGlyph(m_painter, *glyph, place, m_palette);
        });
    }

    void drawNumbers()
    {
        QFont italic = *m_font;
        italic.setItalic(true);
        const bool roomForTilde = QFontMetricsF(italic).horizontalAdvance("~8888") + 2 <= m_size.width();
        forEachCell([&](GridCell cell) {
            const float value = m_image.values[offsetOf(cell)];
            if (value <= 0)
                return;
            const bool predicted = m_image.glyphs[offsetOf(cell)] == Glyph::Predicted;
            const QColor ground = colourOf(cell);
            const QColor ink = qGray(ground.rgb()) > 128 ? QColor(0x10, 0x10, 0x14) : QColor(Qt::white);
            m_painter.setFont(predicted ? italic : *m_font);
            m_painter.setPen(predicted ? blend(ink, ground, 0.3) : ink);
            QRectF place = shapeOf(cell);
            if (m_isBars)
                place.setHeight(20);
            // A prediction does not get the digits of a measurement.
            const double number =
                value * (m_image.unitMs > 0 ? m_image.unitMs * (m_image.inMicroseconds ? 1000 : 1) : 1);
            const QString text =
                predicted ? cellNumber(QString::number(number, 'g', 2).toDouble(), 2) : cellNumber(number, 3);
            m_painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip,
                               predicted && (roomForTilde || text.size() < 4) ? "~" + text : text);
        });
    }

    QPainter& m_painter;
    const MapImage& m_image;
    const MapViewport& m_viewport;
    const QPalette& m_palette;
    QRect m_visible;
    QSizeF m_size;
    std::optional<QFont> m_font;
    bool m_isBars;
};

} // namespace

void drawMapCells(QPainter& painter, const MapImage& image, const MapViewport& viewport, const QPalette& palette)
{
    CellPainter(painter, image, viewport, palette).draw();
}

void drawMapMarkers(QPainter& painter, const MapImage& image, const MapViewport& viewport, const QPalette& palette)
{
    CellPainter(painter, image, viewport, palette).drawMarkers();
}

bool cellsHoldNumbers(const MapViewport& viewport, const QFont& font)
{
    return numberFont(viewport.cellSize(), font).has_value();
}

QString cellNumber(double value, int digits)
{
    if (value >= 9999.5)
        return QString::number(value / 1000, 'f', 0) + "k";
    const int before = value >= 99.95 ? 3 : value >= 9.995 ? 2 : 1;
    return QString::number(value, 'f', value < 0.9995 ? 2 : std::max(0, digits - before));
}

} // namespace ndtune
