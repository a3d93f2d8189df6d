#pragma once

#include <QProxyStyle>

namespace ndtune {

/// Fusion, with the parts that it draws dark on dark made to follow the palette, a plain mark of the
/// keyboard's focus, and narrower tabs.
class WindowStyle : public QProxyStyle {
public:
    WindowStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override;
};

} // namespace ndtune
