#include "gui/space/heatmap.h"

#include "engine/qt/qtext.h"
#include "gui/plots/plotstyle.h"
#include "gui/widgets/look.h"

#include <qcustomplot.h>

#include <QBoxLayout>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {
namespace {

/// Labels as many cells as fit, and powers of two before the rest, because those are the sizes that people look for.
class CellTicker : public QCPAxisTicker {
public:
    CellTicker(const std::vector<Value>& values, bool isLocalSize, const QCPAxis* axis) : m_axis(axis)
    {
        for (const Value& value : values) {
            const auto* number = std::get_if<std::int64_t>(&value);
            m_round.push_back(number && *number >= 0 && (*number & (*number - 1)) == 0);
            m_labels.push_back(isLocalSize && number && *number == 0 ? "driver" : toQt(toString(value)).left(16));
        }
    }

protected:
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale&, QChar, int) override { return m_labels.value(qRound(tick)); }
    QVector<double> createTickVector(double, const QCPRange& range) override
    {
        const bool across = m_axis->orientation() == Qt::Horizontal;
        const QSize room = m_axis->parentPlot()->size() - QSize(120, 50);
        const double cellsPerPixel = range.size() / std::max(20, across ? room.width() : room.height());
        const QFontMetrics metrics(m_axis->tickLabelFont());
        const double digit = metrics.horizontalAdvance('0');
        const auto half = [&](int cell) {
            return (across ? static_cast<double>(m_labels[cell].size()) * digit + 4 : metrics.ascent()) *
                   cellsPerPixel / 2;
        };
        // QCustomPlot keeps 16 labels of an axis ready, and with more it draws every one anew each time. So where
        // most cells must go without a label anyway, they are spread thinly.
        const double leastGap = range.size() > 64 ? range.size() / 10 : 0;
        QVector<double> ticks;
        const int last = std::min(static_cast<int>(m_labels.size()) - 1, static_cast<int>(range.upper));
        for (const bool round : {true, false}) {
            for (int cell = std::max(0, static_cast<int>(std::ceil(range.lower))); cell <= last; ++cell) {
                if (m_round[cell] != round)
                    continue;
                const auto next = std::lower_bound(ticks.begin(), ticks.end(), cell);
                const auto clear = [&](double other) {
                    return std::abs(other - cell) >= std::max(round ? 0 : leastGap, half(cell) + half(qRound(other)));
                };
                if ((next == ticks.end() || clear(*next)) && (next == ticks.begin() || clear(*(next - 1))))
                    ticks.insert(next, cell);
            }
        }
        return ticks;
    }

private:
    const QCPAxis* m_axis;
    QStringList m_labels;
    QList<bool> m_round;
};

/// Five ticks, evenly spread over a logarithmic scale.
class FactorTicker : public QCPAxisTicker {
protected:
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale&, QChar, int) override
    {
        return QString::number(tick, 'g', tick < 1000 ? 3 : 6) + "×";
    }
    QVector<double> createTickVector(double, const QCPRange& range) override
    {
        QVector<double> ticks;
        const double span = std::log(range.upper / range.lower);
        for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
            const double exact = range.lower * std::exp(span * part);
            // The coarsest rounding that stays on the scale, near its place.
            for (const double step : {100.0, 10.0, 1.0, 0.5, 0.1, 0.05, 0.01, 0.001}) {
                const double tick = std::round(exact / step) * step;
                if (tick >= range.lower * 0.99999 && tick <= range.upper * 1.00001 &&
                    std::abs(std::log(tick / exact)) < span * 0.08) {
                    ticks << std::clamp(tick, range.lower, range.upper);
                    break;
                }
            }
        }
        return ticks;
    }
};

} // namespace

class HeatMap::Cells : public QCPLayerable {
public:
    explicit Cells(const HeatMap& map) : QCPLayerable(map.m_plot, "overlay"), m_map(map) {}

protected:
    QRect clipRect() const override { return mParentPlot->axisRect()->rect().adjusted(-2, -8, 6, 4); }
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }

    void draw(QCPPainter* painter) override
    {
        const QPalette& palette = m_map.palette();
        const QRect area = mParentPlot->axisRect()->rect();
        const MapImage& image = m_map.m_image;
        if (image.colours.isNull()) {
            painter->setPen(accents(palette).quiet);
            painter->drawText(area, Qt::AlignCenter | Qt::TextWordWrap, m_map.m_hint);
            return;
        }
        const GridCell first = m_map.cellAt(area.bottomLeft());
        const GridCell last = m_map.cellAt(area.topRight());
        const QRect visible(QPoint(first.x, first.y), QPoint(last.x, last.y));
        const QSizeF size = rectOf(first, first).size();
        painter->save();
        painter->setClipRect(area);
        painter->drawImage(rectOf(first, last), image.colours.copy(visible).mirrored());
        if (size.width() >= 6 && size.height() >= 6) {
            painter->setPen(QPen(palette.color(QPalette::Base), 1));
            for (int x = first.x; x <= last.x; ++x)
                painter->drawLine(QLine(qRound(rectOf({x, 0}, {x, 0}).left()), area.top(),
                                        qRound(rectOf({x, 0}, {x, 0}).left()), area.bottom()));
            for (int y = first.y; y <= last.y; ++y)
                painter->drawLine(QLine(area.left(), qRound(rectOf({0, y}, {0, y}).top()), area.right(),
                                        qRound(rectOf({0, y}, {0, y}).top())));
        }
        drawGlyphs(*painter, visible, std::min(size.width(), size.height()) >= 4);
        painter->restore();

        painter->setRenderHint(QPainter::Antialiasing);
        for (const auto& [cell, glyph] : image.markers) {
            if (visible.contains(cell.x, cell.y))
                drawGlyph(*painter, glyph, rectOf(cell, cell), palette);
        }
        painter->setBrush(Qt::NoBrush);
        const auto outline = [&](QRectF rect, Qt::PenStyle style) {
            painter->setPen(QPen(palette.color(QPalette::Base), 4));
            painter->drawRect(rect.adjusted(-1, -1, 1, 1));
            painter->setPen(QPen(palette.color(QPalette::Text), m_map.m_plot->hasFocus() ? 2 : 1.3, style));
            painter->drawRect(rect.adjusted(-1, -1, 1, 1));
        };
        if (const auto& region = m_map.m_region)
            outline(rectOf(region->first, region->second), Qt::DashLine);
        else if (const auto& cell = m_map.m_selected;
                 cell && !(image.markers.size() && size.height() < 14 && image.markers.back().first == *cell))
            outline(rectOf(*cell, *cell), Qt::SolidLine);
    }

private:
    QRectF rectOf(GridCell a, GridCell b) const
    {
        const QCPAxis& x = *mParentPlot->xAxis;
        const QCPAxis& y = *mParentPlot->yAxis;
        return {QPointF(x.coordToPixel(std::min(a.x, b.x) - 0.5), y.coordToPixel(std::max(a.y, b.y) + 0.5)),
                QPointF(x.coordToPixel(std::max(a.x, b.x) + 0.5), y.coordToPixel(std::min(a.y, b.y) - 0.5))};
    }

    /// In cells too small for a glyph, the first few failures still get one, on a patch of their colour.
    void drawGlyphs(QPainter& painter, const QRect& visible, bool roomy) const
    {
        const MapImage& image = m_map.m_image;
        const QPalette& palette = m_map.palette();
        int patches = 150;
        if (!roomy && image.glyphsInUse < 1U << static_cast<int>(Glyph::Wrong))
            return;
        for (int y = visible.top(); y <= visible.bottom(); ++y) {
            const auto* line = &image.glyphs[static_cast<std::size_t>(std::ptrdiff_t{y} * image.colours.width())];
            for (int x = visible.left(); x <= visible.right(); ++x) {
                if (!line[x] || (!roomy && (*line[x] < Glyph::Wrong || --patches < 0)))
                    continue;
                QRectF cell = rectOf({x, y}, {x, y});
                if (!roomy) {
                    cell = QRectF(cell.center() - QPointF(3.5, 3.5), QSizeF(7, 7));
                    painter.fillRect(cell, glyphGround(*line[x], palette));
                }
                painter.setRenderHint(QPainter::Antialiasing, roomy && *line[x] >= Glyph::Wrong);
                drawGlyph(painter, *line[x], cell, palette);
            }
        }
    }

    const HeatMap& m_map;
};

HeatMap::HeatMap() : m_plot(new QCustomPlot), m_scale(new QCPColorScale(m_plot))
{
    setLayout(column({m_plot}));
    setFocusProxy(m_plot);
    m_plot->setAccessibleName("Heat map of the search space");
    m_plot->setAccessibleDescription(
        "Arrows move the selection, Shift extends it, Enter measures, plus and minus zoom.");
    m_plot->setFocusPolicy(Qt::StrongFocus);
    m_plot->setMinimumHeight(130);
    m_plot->installEventFilter(this);
    m_plot->plotLayout()->addElement(0, 1, m_scale);
    m_plot->axisRect()->setMinimumMargins({0, 8, 4, 0});
    auto* margins = new QCPMarginGroup(m_plot);
    m_plot->axisRect()->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    m_scale->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    m_scale->setBarWidth(10);
    m_scale->setDataRange({1, 2});
    m_scale->setDataScaleType(QCPAxis::stLogarithmic);
    m_scale->axis()->setTicker(QSharedPointer<FactorTicker>::create());
    m_plot->xAxis->grid()->setVisible(false);
    m_plot->yAxis->grid()->setVisible(false);
    new Cells(*this); // the plot owns it
}

void HeatMap::setAxes(const SpaceGrid& grid, const Projection& projection)
{
    const auto set = [](QCPAxis* axis, const std::vector<Value>& values, const std::string& name) {
        axis->setTicker(QSharedPointer<CellTicker>::create(values, axisKind(name) == AxisKind::LocalSize, axis));
        axis->setLabel(toQt(name));
    };
    set(m_plot->xAxis, grid.columns(), projection.x);
    set(m_plot->yAxis, grid.rows(), projection.y);
    m_size = {grid.width(), grid.height()};
    m_framed.reset();
    m_anchor.reset();
    m_region.reset();
    m_plot->xAxis->setRange(-0.5, std::max(1, grid.width()) - 0.5);
    m_plot->yAxis->setRange(-0.5, std::max(1, grid.height()) - 0.5);
    emit regionChanged();
}

void HeatMap::setImage(MapImage image, std::optional<GridCell> selected, const QString& hint)
{
    const bool sameFrame = m_framed == palette().cacheKey() && image.isRatio == m_image.isRatio &&
                           image.high == m_image.high && image.scaleLabel == m_image.scaleLabel &&
                           image.colours.size() == m_image.colours.size();
    m_image = std::move(image);
    m_selected = selected;
    m_hint = hint;
    // The cells have a layer of their own, so new data leaves the axes and the scale as they were drawn.
    if (sameFrame)
        return m_plot->layer("overlay")->replot();

    m_framed = palette().cacheKey();
    const bool filled = !m_image.colours.isNull();
    stylePlot(*m_plot);
    m_plot->xAxis->setVisible(filled);
    m_plot->yAxis->setVisible(filled);
    QCPColorGradient gradient;
    const std::vector<QRgb>& colours = m_image.isRatio ? ratioColours() : timeColours();
    for (std::size_t stop = 0; stop < colours.size(); stop += 15)
        gradient.setColorStopAt(static_cast<double>(stop) / 255, colours[stop]);
    m_scale->setGradient(gradient);
    m_scale->setDataRange({m_image.low, m_image.high});
    m_scale->setLabel(m_image.scaleLabel);
    m_scale->setVisible(filled && m_image.high > 1.0101);
    styleAxis(*m_scale->axis(), *m_plot);
    m_plot->replot(QCustomPlot::rpQueuedRefresh);
}

GridCell HeatMap::cellAt(const QPoint& position) const
{
    return {std::clamp(qRound(m_plot->xAxis->pixelToCoord(position.x())), 0, m_size.width() - 1),
            std::clamp(qRound(m_plot->yAxis->pixelToCoord(position.y())), 0, m_size.height() - 1)};
}

QPoint HeatMap::centreOf(GridCell cell) const
{
    return {qRound(m_plot->xAxis->coordToPixel(cell.x)), qRound(m_plot->yAxis->coordToPixel(cell.y))};
}

} // namespace ndtune
