#include "gui/plots/chartview.h"

#include "engine/qt/qtext.h"
#include "gui/plots/plotstyle.h"
#include "gui/widgets/look.h"

#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace ndtune {
namespace {

/// Names the whole positions of an axis, leaving out names that would collide.
class CategoryTicker : public QCPAxisTicker {
public:
    CategoryTicker(std::vector<QString> names, int room) : m_names(std::move(names)), m_room(room) {}

protected:
    double getTickStep(const QCPRange& range) override
    {
        return std::max(1.0, std::ceil(range.size() / m_room - 0.01));
    }
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale&, QChar, int) override
    {
        const auto place = static_cast<std::size_t>(std::max(0, qRound(tick)));
        return place >= 1 && place <= m_names.size() ? m_names[place - 1] : QString();
    }

private:
    std::vector<QString> m_names;
    int m_room;
};

/// Ticks at 1, 2 and 5, so that a logarithmic axis over less than a decade still has some.
class LogTicker : public QCPAxisTicker {
protected:
    int getSubTickCount(double) override { return 0; }
    QVector<double> createTickVector(double step, const QCPRange& range) override
    {
        if (range.lower <= 0 || range.upper / range.lower < 8)
            return QCPAxisTicker::createTickVector(step, range);
        QVector<double> ticks;
        for (double decade = std::pow(10, std::floor(std::log10(range.lower))); decade <= range.upper; decade *= 10) {
            ticks << decade;
            if (range.upper / range.lower < 100)
                ticks << 2 * decade << 5 * decade;
        }
        return ticks;
    }
};

int widestName(const std::vector<QString>& names, const QFont& font)
{
    int widest = 1;
    for (std::size_t place = 0; place < std::min<std::size_t>(names.size(), 30); ++place)
        widest = std::max(widest, QFontMetrics(font).size(0, names[place]).width());
    return widest + 10;
}

} // namespace

ChartView::ChartView()
{
    setAccessibleName("Timing plot");
    setMinimumHeight(70);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    setAutoAddPlottableToLegend(false);
    axisRect()->setMinimumMargins({0, 8, 4, 0});
    plotLayout()->addElement(0, 1, legend);
    plotLayout()->setColumnStretchFactor(1, 0.001);
    legend->setIconSize(16, 12);
    legend->setRowSpacing(0);
    legend->setVisible(true);

    connect(this, &QCustomPlot::mouseWheel, this, [this] { m_zoomed = true; });
    connect(this, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) { m_pressed = event->pos(); });
    connect(this, &QCustomPlot::mouseRelease, this, [this](QMouseEvent* event) {
        if ((event->pos() - m_pressed).manhattanLength() > 3)
            m_zoomed = true;
        else if (const int trial = trialNear(event->pos()); trial >= 0)
            picked(static_cast<std::size_t>(trial));
    });
    connect(this, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        if (const int trial = event->buttons() ? -1 : trialNear(event->pos()); trial >= 0)
            QToolTip::showText(event->globalPosition().toPoint(),
                               literalHtml(describe(static_cast<std::size_t>(trial))), this);
        else
            QToolTip::hideText();
    });
}

void ChartView::setChart(Chart chart, const Look& look)
{
    m_chart = std::move(chart);
    m_look = look;
    stylePlot(*this);
    clearPlottables();
    clearItems();
    legend->clear();
    QStringList named;
    for (const Chart::Series& series : m_chart.series)
        addSeries(series, named);
    // Takes up the spare height, so that the legend's lines stay together.
    legend->addElement(new QCPLayoutElement(this));
    for (int line = 0; line < legend->rowCount() - 1; ++line)
        legend->setRowStretchFactor(line, 0.001);
    legend->setRowStretchFactor(legend->rowCount() - 1, 1);
    if (m_chart.series.empty()) {
        auto* hint = new QCPItemText(this);
        hint->position->setType(QCPItemPosition::ptAxisRectRatio);
        hint->position->setCoords(0.5, 0.5);
        hint->setColor(accents(palette()).quiet);
        hint->setFont(font());
        hint->setText(look.hint);
    }
    arrangeAxes();
    replot(rpQueuedRefresh);
}

void ChartView::addSeries(const Chart::Series& series, QStringList& named)
{
    using Role = Chart::Role;
    const Accents colours = accents(palette());
    const QColor text = palette().color(QPalette::Text);
    const QColor colourOf[] = {colours.quiet, colours.good, colours.good, colours.baseline, text, colours.other};
    const QColor colour = colourOf[static_cast<int>(series.role)];
    const bool crowded = series.points.size() > 300;
    const QCPScatterStyle markOf[] = {{QCPScatterStyle::ssDisc, colour, 5},
                                      {QCPScatterStyle::ssCircle, colour, 7},
                                      {QCPScatterStyle::ssDiamond, colour, colour, 10},
                                      {QCPScatterStyle::ssSquare, colour, colour, 7},
                                      {QCPScatterStyle::ssCircle, colour, series.points.size() > 1 ? 9.0 : 15.0},
                                      {QCPScatterStyle::ssTriangle, colour, 7}};

    std::vector<Chart::Point> points = series.points;
    std::ranges::sort(points, {}, &Chart::Point::x);
    QVector<double> x, y, below, above;
    for (const Chart::Point& point : points) {
        x << point.x;
        y << point.y;
        below << point.y - point.low;
        above << point.high - point.y;
    }
    QCPGraph* drawn = addGraph();
    drawn->setName(series.name);
    if (series.shape == Chart::Shape::Level) {
        drawn->setPen(QPen(colour, 1, Qt::DashLine));
        auto* line = new QCPItemStraightLine(this);
        line->point1->setCoords(1, y[0]);
        line->point2->setCoords(2, y[0]);
        line->setPen(drawn->pen());
    } else if (series.shape == Chart::Shape::Steps) {
        drawn->setData(x, y, true);
        drawn->setLineStyle(QCPGraph::lsStepLeft);
        drawn->setPen(QPen(colour, 2));
    } else {
        drawn->setData(x, y, true);
        drawn->setLineStyle(QCPGraph::lsNone);
        drawn->setAdaptiveSampling(false);
        drawn->setAntialiasedScatters(!crowded);
        // Thousands of filled squares draw several times faster than discs.
        const QCPScatterStyle speck(QCPScatterStyle::ssSquare, QPen(Qt::NoPen), QBrush(colour), 3);
        drawn->setScatterStyle(crowded && series.role != Role::Selected ? speck
                                                                        : markOf[static_cast<int>(series.role)]);
    }
    if (series.shape == Chart::Shape::Bars) {
        auto* bars = new QCPErrorBars(xAxis, yAxis);
        bars->setDataPlottable(drawn);
        bars->setData(below, above);
        bars->setPen(QPen(colour));
        bars->setSymbolGap(series.role == Role::Candidate ? 4 : 7);
    }
    if (!series.name.isEmpty() && !named.contains(series.name)) {
        named << series.name;
        drawn->addToLegend();
    }
}

std::size_t ChartView::rankingRoom(const RunIndex& index)
{
    const int name = widestName({index.baseline().parameters.empty() ? "{888,88,1}" : "baseline"}, font());
    m_rankingRoom = std::max(2, (width() - 150) / name);
    return static_cast<std::size_t>(m_rankingRoom);
}

void ChartView::arrangeAxes()
{
    const bool categories = hasCategories();
    for (const auto& [axis, logarithmic] :
         {std::pair(xAxis, m_look.logX && !categories), std::pair(yAxis, m_look.logY)}) {
        axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        axis->setTicker(QSharedPointer<QCPAxisTicker>(logarithmic ? new LogTicker : new QCPAxisTicker));
        axis->ticker()->setTickCount(axis == yAxis ? 3 : 6);
        axis->setVisible(!m_chart.series.empty());
    }
    xAxis->setLabel(categories ? QString() : m_chart.xLabel);
    yAxis->setLabel(m_chart.yLabel);
    xAxis->grid()->setVisible(!categories);
    const Qt::Orientations moving = categories ? Qt::Horizontal : Qt::Horizontal | Qt::Vertical;
    axisRect()->setRangeZoom(moving);
    int room = 0;
    if (categories) {
        // Long configurations would leave room for only a few, so those go by rank.
        std::vector<QString> names = m_chart.categories;
        if (m_look.kind == ChartKind::Ranking &&
            widestName(names, xAxis->tickLabelFont()) > (width() - 100) / m_rankingRoom + 10) {
            for (std::size_t place = 0; place < names.size(); ++place)
                names[place] = QString("#%1").arg(place + 1);
            for (const Chart::Series& series : m_chart.series) {
                if (series.shape == Chart::Shape::Bars &&
                    (series.role == Chart::Role::Winner || series.role == Chart::Role::Baseline))
                    names[static_cast<std::size_t>(series.points.front().x) - 1] = series.name;
            }
        }
        for (QString& name : names)
            name.replace("driver's choice", "driver");
        room = m_look.kind == ChartKind::Ranking
                   ? m_rankingRoom
                   : std::max(2, (width() - 150) / widestName(names, xAxis->tickLabelFont()));
        xAxis->setTicker(QSharedPointer<CategoryTicker>::create(std::move(names), room));
    }
    if (m_zoomed)
        return;
    if (categories) {
        const auto count = static_cast<double>(m_chart.categories.size());
        xAxis->setRange(0.5, 0.5 + (m_look.kind == ChartKind::Ranking ? std::min<double>(room, count) : count));
    }
    fitRanges();
}

void ChartView::fitRanges()
{
    const bool categories = !m_chart.categories.empty();
    double left = HUGE_VAL, right = -HUGE_VAL, bottom = HUGE_VAL, top = -HUGE_VAL;
    for (const Chart::Series& series : m_chart.series) {
        for (const Chart::Point& point : series.points) {
            const bool level = series.shape == Chart::Shape::Level;
            if (categories && (level || !xAxis->range().contains(point.x)))
                continue;
            // In the ranking, one slow sample must not flatten the differences that matter.
            const double reach = m_look.kind == ChartKind::Ranking ? 1.2 : HUGE_VAL;
            bottom = std::min(bottom, std::max(point.low, point.y / reach));
            top = std::max(top, std::min(point.high, point.y * reach));
            if (!level) {
                left = std::min(left, point.x);
                right = std::max(right, point.x);
            }
        }
    }
    // Nor must a far slower baseline. Its line is then off the plot, and the verdict gives its time.
    for (const Chart::Series& series : m_chart.series) {
        const double level = series.points.front().y;
        if (series.shape == Chart::Shape::Level && level < top * 1.15 && level > bottom / 1.15) {
            bottom = std::min(bottom, level);
            top = std::max(top, level);
        }
    }
    const auto fit = [](QCPAxis* axis, double low, double high, double margin) {
        if (low > high)
            return;
        if (axis->scaleType() == QCPAxis::stLogarithmic) {
            low = low > 0 ? low : high / 1000;
            const double factor = std::pow(std::max(high / low, 1.02), margin);
            axis->setRange(low / factor, high * factor);
        } else {
            const double gap = std::max(high - low, high * 0.02) * margin;
            axis->setRange(low - gap, high + gap);
        }
    };
    if (!categories)
        fit(xAxis, left, right, 0.03);
    fit(yAxis, bottom, top, 0.12);
}

int ChartView::trialNear(const QPoint& position) const
{
    int trial = -1;
    double nearest = 10;

    for (const Chart::Series& series : m_chart.series) {
        for (const Chart::Point& point : series.points) {
            const double distance =
                std::hypot(xAxis->coordToPixel(point.x) - position.x(), yAxis->coordToPixel(point.y) - position.y());
            if (point.trial >= 0 && series.shape != Chart::Shape::Level && distance <= nearest) {
                nearest = distance;
                trial = point.trial;
            }
        }
    }
    return trial;
}

} // namespace ndtune
