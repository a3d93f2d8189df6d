#include "gui/plots/plotstyle.h"

#include "gui/widgets/look.h"
#include "gui/widgets/pictureexport.h"

#include <qcustomplot.h>

namespace ndtune {

void styleAxis(QCPAxis& axis, const QCustomPlot& plot)
{
    const QColor text = plot.palette().color(QPalette::Text);
    const QColor base = plot.palette().color(QPalette::Base);
    const QPen line(blend(text, base, 0.6));
    const QFont small = smallFont(plot.font());
    axis.setBasePen(line);
    axis.setTickPen(line);
    axis.setSubTickPen(Qt::NoPen);
    axis.setTickLength(0, 3);
    axis.setTickLabelColor(blend(text, base, 0.15));
    axis.setTickLabelFont(small);
    axis.setTickLabelPadding(2);
    axis.setLabelColor(text);
    axis.setLabelFont(small);
    axis.setLabelPadding(2);
    axis.setPadding(3);
    axis.grid()->setPen(QPen(blend(text, base, 0.9)));
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

void stylePlot(QCustomPlot& plot)
{
    plot.setBackground(plot.palette().color(QPalette::Base));
    styleAxis(*plot.xAxis, plot);
    styleAxis(*plot.yAxis, plot);
    plot.legend->setBrush(Qt::NoBrush);
    plot.legend->setBorderPen(Qt::NoPen);
    plot.legend->setTextColor(plot.palette().color(QPalette::Text));
    plot.legend->setFont(plot.xAxis->tickLabelFont());
}

void exportPlot(Exports& exports, QCustomPlot& plot, const QString& title, const QString& path, const QString& csv)
{
    if (path.endsWith(".csv", Qt::CaseInsensitive))
        return exports.saveText(path, csv);
    const QSize size = plot.size().expandedTo({720, 320});
    exportPicture<QCPPainter>(exports, path, title, size, plot, [&](QCPPainter& painter) {
        painter.setMode(QCPPainter::pmVectorized);
        painter.setMode(QCPPainter::pmNonCosmetic);
        plot.toPainter(&painter, size.width(), size.height());
    });
    plot.replot();
}

} // namespace ndtune
