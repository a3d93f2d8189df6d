#include "gui/shell/windowstyle.h"

#include "gui/widgets/look.h"

#include <QAbstractButton>
#include <QIcon>
#include <QPainter>
#include <QPalette>
#include <QRectF>
#include <QStyleOption>
#include <QTabBar>
#include <QWidget>

namespace ndtune {

void WindowStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                                const QWidget* widget) const
{
    if (element == PE_FrameFocusRect && qobject_cast<const QAbstractButton*>(widget)) {
        if (option->state & State_KeyboardFocusChange) {
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(QPen(accents(option->palette).baseline, 1.5));
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(QRectF(option->rect).adjusted(0.75, 0.75, -0.75, -0.75), 2, 2);
            painter->restore();
        }
        return;
    }
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if ((element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton) ||
        option->palette.color(QPalette::Base).lightness() >= 128)
        return;
    const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
    const double radius = element == PE_IndicatorRadioButton ? box.width() / 2 : 1;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(accents(option->palette).quiet);
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(box, radius, radius);
    painter->restore();
}

int WindowStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    const auto* tabs = qobject_cast<const QTabBar*>(widget);
    if (metric == PM_TabBarTabHSpace && tabs && tabs->documentMode())
        return 12;
    return QProxyStyle::pixelMetric(metric, option, widget);
}

QIcon WindowStyle::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const
{
    if (icon == SP_TitleBarCloseButton || icon == SP_TitleBarNormalButton)
        return namedIcon(icon == SP_TitleBarCloseButton ? "close" : "float");
    return QProxyStyle::standardIcon(icon, option, widget);
}

} // namespace ndtune
