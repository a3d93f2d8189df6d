#include "gui/explain/axisbars.h"

#include "engine/qt/wording.h"
#include "gui/widgets/look.h"

#include <QPainter>
#include <QStringList>

#include <algorithm>
#include <cmath>
#include <utility>

namespace ndtune {

AxisBars::AxisBars()
{
    setAccessibleName("What matters most");
    setToolTip(
        "What the worst value of each costs, with the best of the others that were tried. Parameters has every value.");
    setFont(smallFont(font()));
}

void AxisBars::setEffects(std::vector<AxisEffect> effects)
{
    constexpr std::size_t maxBars = 8;
    m_effects = std::move(effects);
    m_effects.resize(std::min(m_effects.size(), maxBars));
    QStringList spoken;
    for (const AxisEffect& effect : m_effects)
        spoken << axisTitle(effect.axis) + " " + ratioText(effect.largest);
    setAccessibleDescription(spoken.join(", "));
    setFixedHeight(static_cast<int>(m_effects.size()) * (fontMetrics().height() + 4) + 6);
    update();
}

void AxisBars::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(palette().color(QPalette::Text));
    const int line = fontMetrics().height() + 4;
    const int names = width() * 2 / 5;
    const double room = width() - names - fontMetrics().horizontalAdvance("88.8×") - 16;
    int y = 3;
    for (const AxisEffect& effect : m_effects) {
        const double part = std::log(effect.largest) / std::log(std::max(m_effects[0].largest, 1.1));
        const QRectF bar(names + 4, y + 3, std::max(1.0, room * part), line - 6);
        painter.fillRect(bar, accents(palette()).baseline);
        painter.drawText(QRect(4, y, names, line), Qt::AlignVCenter,
                         fontMetrics().elidedText(axisTitle(effect.axis), Qt::ElideMiddle, names - 4));
        painter.drawText(QRectF(bar.right() + 4, y, width(), line), Qt::AlignVCenter, ratioText(effect.largest));
        y += line;
    }
}

} // namespace ndtune
