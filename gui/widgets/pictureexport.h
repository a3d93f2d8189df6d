#pragma once

#include "gui/model/exports.h"

#include <QBuffer>
#include <QFont>
#include <QFontMetrics>
#include <QIODevice>
#include <QImage>
#include <QPageSize>
#include <QPaintDevice>
#include <QPalette>
#include <QPdfWriter>
#include <QRect>
#include <QSize>
#include <QSizeF>
#include <QString>
#include <QWidget>

#include <functional>

namespace ndtune {

inline constexpr const char* plotFileFilter = "Picture (*.png);;PDF (*.pdf);;Numbers (*.csv)";

/// Writes what `draw` paints in an area of `size`, under a title, as a PDF or else a PNG by the name's ending. The
/// colours and the font are those of `look`.
template <typename Painter>
void exportPicture(Exports& exports, const QString& path, const QString& title, QSize size, const QWidget& look,
                   const std::function<void(Painter&)>& draw)
{
    const int titleHeight = 2 * look.fontMetrics().height();
    const QSize whole = size + QSize(0, titleHeight);
    const auto paint = [&](QPaintDevice& device) {
        Painter painter(&device);
        painter.fillRect(QRect({}, whole), look.palette().base());
        QFont bold = look.font();
        bold.setBold(true);
        painter.setFont(bold);
        painter.setPen(look.palette().color(QPalette::Text));
        painter.drawText(QRect(8, 0, whole.width() - 16, titleHeight), Qt::AlignVCenter,
                         QFontMetrics(bold).elidedText(title, Qt::ElideRight, whole.width() - 16));
        painter.setFont(look.font());
        painter.translate(0, titleHeight);
        draw(painter);
    };
    if (path.endsWith(".pdf", Qt::CaseInsensitive)) {
        QBuffer buffer;
        buffer.open(QIODevice::WriteOnly);
        QPdfWriter writer(&buffer);
        writer.setTitle(title);
        writer.setResolution(look.logicalDpiX());
        writer.setPageSize(
            QPageSize(QSizeF(whole) * 72.0 / look.logicalDpiX(), QPageSize::Point, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        paint(writer);
        return exports.saveFile(path, [bytes = buffer.data()] { return bytes; });
    }
    QImage image(whole * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    image.setText("Title", title);
    paint(image);
    exports.saveFile(path, [image] {
        QBuffer buffer;
        image.save(&buffer, "PNG");
        return buffer.data();
    });
}

} // namespace ndtune
