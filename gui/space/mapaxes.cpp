#include "gui/space/mapaxes.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/widgets/look.h"

#include <QFontMetrics>
#include <QPainter>
#include <QPalette>
#include <QRectF>

#include <algorithm>
#include <cmath>

namespace ndtune {

MapAxes::MapAxes(const SpaceGrid& grid, const MapProjection& projection, QString caption)
    : m_x(rulerOf(projection.x, grid.columns())), m_y(rulerOf(projection.y, grid.rows())), m_caption(std::move(caption))
{
}

MapAxes::Ruler MapAxes::rulerOf(const std::string& name, const std::vector<Value>& values)
{
    Ruler ruler{.title = axisTitle(name)};
    for (const Value& value : values) {
        const auto* number = std::get_if<std::int64_t>(&value);
        ruler.isRound.push_back(number && *number >= 0 && (*number & (*number - 1)) == 0);
        ruler.labels << (number && *number == 0 && localDimension(name) ? "driver" : toQt(toString(value)).left(16));
    }
    return ruler;
}

QRect MapAxes::cellArea(const QRect& whole, const QFont& font) const
{
    const QFontMetrics metrics(smallFont(font));
    const int line = metrics.height();
    const auto longest = std::ranges::max_element(m_y.labels, {}, &QString::size);
    const int labels = longest == m_y.labels.end() ? 0 : metrics.horizontalAdvance(*longest);
    const int left = m_y.title.isEmpty() ? 12 : line + labels + 8;
    return whole.adjusted(left, m_caption.isEmpty() ? 8 : line + 8, -10, -2 * line - 3);
}

std::vector<int> MapAxes::labelled(const Ruler& ruler, int first, int last, double cellPixels,
                                   const std::function<int(const QString&)>& extent)
{
    std::vector<int> cells;
    for (const bool round : {true, false}) {
        for (int cell = first; cell <= last; ++cell) {
            if (ruler.isRound[static_cast<std::size_t>(cell)] != round)
                continue;
            const auto clear = [&](int other) {
                return std::abs(other - cell) * cellPixels * 2 >=
                       extent(ruler.labels[cell]) + extent(ruler.labels[other]);
            };
            const auto next = std::ranges::lower_bound(cells, cell);
            if ((next == cells.end() || clear(*next)) && (next == cells.begin() || clear(*(next - 1))))
                cells.insert(next, cell);
        }
    }
    return cells;
}

void MapAxes::draw(QPainter& painter, const MapViewport& viewport, const QPalette& palette) const
{
    painter.save();
    painter.setFont(smallFont(painter.font()));
    const QFontMetrics metrics = painter.fontMetrics();
    const int line = metrics.height();
    const int digit = metrics.horizontalAdvance('0');
    const QRectF area = viewport.area();
    const QRect visible = viewport.visibleCells();
    const auto text = [&](const QRectF& place, int alignment, const QString& words) {
        painter.drawText(place, alignment | Qt::TextDontClip, words);
    };
    painter.setPen(palette.color(QPalette::Text));
    const auto width = [digit](const QString& label) { return static_cast<int>(label.size()) * digit + 4; };
    for (const int x : labelled(m_x, visible.left(), visible.right(), viewport.cellSize().width(), width)) {
        const double centre = viewport.rectOf({x, 0}).center().x();
        if (centre >= area.left() && centre <= area.right())
            text({centre, area.bottom() + 2, 0, 1.0 * line}, Qt::AlignCenter, m_x.labels[x]);
    }
    const auto height = [&](const QString&) { return metrics.ascent(); };
    for (const int y : labelled(m_y, visible.top(), visible.bottom(), viewport.cellSize().height(), height)) {
        const double centre = viewport.rectOf({0, y}).center().y();
        if (centre >= area.top() && centre <= area.bottom())
            text({area.left() - 5, centre, 0, 0}, Qt::AlignRight | Qt::AlignVCenter, m_y.labels[y]);
    }
    QFont bold = painter.font();
    bold.setBold(true);
    const QFont plain = painter.font();
    painter.setFont(bold);
    text({area.left(), area.top() - line - 4, area.width(), 1.0 * line}, Qt::AlignLeft,
         painter.fontMetrics().elidedText(m_caption, Qt::ElideRight, viewport.area().width()));
    painter.setFont(plain);
    painter.setPen(accents(palette).quiet);
    text({area.left(), area.bottom() + line + 1, area.width(), 1.0 * line}, Qt::AlignCenter, m_x.title);
    painter.translate(2, area.center().y());
    painter.rotate(-90);
    text({0, 0, 0, 1.0 * line}, Qt::AlignCenter, m_y.title);
    painter.restore();
}

} // namespace ndtune
