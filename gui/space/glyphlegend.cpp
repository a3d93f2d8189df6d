#include "gui/space/glyphlegend.h"

#include "gui/space/glyphs.h"
#include "gui/widgets/look.h"

#include <QPaintEvent>
#include <QPainter>
#include <QRectF>

namespace ndtune {

GlyphLegend::GlyphLegend()
{
    setFixedHeight(fontMetrics().height() + 4);
}

void GlyphLegend::setGlyphs(unsigned glyphs, bool settled)
{
    if (glyphs != m_glyphs || settled != m_settled)
        update();
    m_glyphs = glyphs;
    m_settled = settled;
}

void GlyphLegend::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    double x = 44;
    for (int number = 0; number <= static_cast<int>(Glyph::Refused); ++number) {
        if (!(m_glyphs >> number & 1))
            continue;
        const auto glyph = static_cast<Glyph>(number);
        const QRectF cell(x, height() / 2.0 - 7, 12, 12);
        painter.fillRect(cell, glyphGround(glyph, palette()));
        drawGlyph(painter, glyph, cell, palette());
        painter.setPen(accents(palette()).quiet);
        const QString name = glyph == Glyph::Winner && !m_settled ? "best so far" : glyphName(glyph);
        painter.drawText(QRectF(x + 17, 0, 200, height() - 2), Qt::AlignVCenter, name);
        x += 30 + fontMetrics().horizontalAdvance(name);
    }
}

} // namespace ndtune
