#include "gui/space/maplegend.h"

#include "gui/space/mapcells.h"
#include "gui/widgets/look.h"

#include <QFontMetrics>
#include <QImage>
#include <QPicture>
#include <QPoint>
#include <QRect>
#include <QRectF>
#include <QSize>

#include <utility>

namespace ndtune {

namespace {

constexpr int scaleBarWidth = 96;

QString scaleEnd(const ColourScale& scale, double value)
{
    return scale.kind == ColourScale::Kind::Figure ? cellNumber(value, 2) : QString::number(value, 'g', 3) + "×";
}

} // namespace

MapLegend::MapLegend()
{
    setAccessibleName("Legend");
    fitHeight();
}

void MapLegend::setContent(const Content& content)
{
    if (std::exchange(m_content, content) == content)
        return;
    fitHeight();
    update();
}

void MapLegend::fitHeight()
{
    QPicture unseen;
    QPainter painter(&unseen);
    setFixedHeight(draw(painter));
}

void MapLegend::resizeEvent(QResizeEvent* event)
{
    if (event->size().width() != event->oldSize().width())
        fitHeight();
}

void MapLegend::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    draw(painter);
}

int MapLegend::draw(QPainter& painter) const
{
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont(font()));
    const QFontMetrics metrics(smallFont(font()));
    const int line = metrics.height() + 3;
    constexpr int margin = 10;
    QPoint at(margin, 0);
    const auto makeRoom = [&](int needed) {
        if (at.x() > margin && at.x() + needed > width())
            at = {margin, at.y() + line};
    };
    const auto write = [&](const QString& text, int gap) {
        painter.setPen(accents(palette()).quiet);
        painter.drawText(QRect(at, QSize(0, line)), Qt::AlignVCenter | Qt::TextDontClip, text);
        at.rx() += metrics.horizontalAdvance(text) + gap;
    };
    for (const ColourScale& scale : m_content.scales) {
        const QString low = scale.label + "  " + scaleEnd(scale, scale.low);
        const QString high = scaleEnd(scale, scale.high);
        makeRoom(metrics.horizontalAdvance(low + high) + scaleBarWidth + 8);
        write(low, 4);
        const auto& colours = scale.colours();
        const QImage bar(reinterpret_cast<const uchar*>(colours.data()), static_cast<int>(colours.size()), 1,
                         QImage::Format_RGB32);
        painter.drawImage(QRect(at.x(), at.y() + line / 2 - 5, scaleBarWidth, 10), bar);
        at.rx() += scaleBarWidth + 4;
        write(high, 16);
    }
    if (!m_content.note.isEmpty()) {
        makeRoom(metrics.horizontalAdvance(m_content.note));
        write(m_content.note, 16);
    }
    for (std::size_t number = 0; number < glyphCount; ++number) {
        const auto glyph = static_cast<Glyph>(number);
        if (!(m_content.glyphs >> number & 1) || glyph == Glyph::Illegal)
            continue;
        const QString name = glyph == Glyph::Winner && !m_content.settled ? "best so far" : glyphName(glyph);
        makeRoom(17 + metrics.horizontalAdvance(name));
        const QRectF cell(at.x(), at.y() + line / 2.0 - 6, 12, 12);
        painter.fillRect(cell, glyphGround(glyph, palette()));
        drawGlyph(painter, glyph, cell, palette());
        at.rx() += 17;
        write(name, 12);
    }
    return at.y() + line + 2;
}

} // namespace ndtune
