#include "gui/plots/chartpanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/plots/plotstyle.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include <qcustomplot.h>

#include <QBoxLayout>
#include <QTabBar>
#include <QToolButton>
#include <QToolTip>

namespace ndtune {
namespace {

struct ChartTab {
    const char* name;
    const char* meaning;
    bool logX;
    bool logY;
};
constexpr ChartTab chartTabs[] = {
    {"Ranking", "The fastest candidates, with each median's 95% interval. Drag to see more.", false, false},
    {"Samples",
     "Every sample of the baseline, the winner, the selection and pinned candidates: minimum / median / maximum", false,
     false},
    {"Volume", "Time against the number of work-items in a group", true, true},
    {"Progress", "The best time found, against the launches spent", false, false},
    {"Drift", "Repeated samples over time. A slope or a step means that the device's speed changed.", false, false}};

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

QToolButton* toggle(const QString& text, const QString& tip)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    button->setCheckable(true);
    button->setAutoRaise(true);
    return button;
}

int widestName(const std::vector<QString>& names, const QFont& font)
{
    int widest = 1;
    for (std::size_t place = 0; place < std::min<std::size_t>(names.size(), 30); ++place)
        widest = std::max(widest, QFontMetrics(font).size(0, names[place]).width());
    return widest + 10;
}

} // namespace

ChartPanel::ChartPanel(Workbench& workbench)
    : Panel(workbench), m_tabs(new QTabBar), m_logX(toggle("Log X", "Logarithmic horizontal axis")),
      m_logY(toggle("Log Y", "Logarithmic vertical axis")), m_rate(toggle("Rate", "Show the rate in place of time")),
      m_plot(new QCustomPlot)
{
    for (const ChartTab& tab : chartTabs)
        m_tabs->setTabToolTip(m_tabs->addTab(tab.name), tab.meaning);
    m_tabs->setDocumentMode(true);
    m_tabs->setDrawBase(false);
    m_tabs->setAccessibleName("Timing plots");
    QToolButton* save = toggle("Export…", "Export the plot as PNG, PDF or CSV");
    save->setCheckable(false);
    QBoxLayout* layout = column({m_plot});
    layout->insertLayout(0, row({m_tabs, nullptr, m_rate, m_logX, m_logY, save}));
    layout->setSpacing(0);
    layout->setStretch(1, 1);
    setLayout(layout);

    m_plot->setAccessibleName("Timing plot");
    m_plot->setMinimumHeight(110);
    m_plot->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    m_plot->setAutoAddPlottableToLegend(false);
    m_plot->axisRect()->setMinimumMargins({0, 8, 4, 0});
    m_plot->plotLayout()->addElement(0, 1, m_plot->legend);
    m_plot->plotLayout()->setColumnStretchFactor(1, 0.001);
    m_plot->legend->setIconSize(16, 12);
    m_plot->legend->setRowSpacing(0);
    m_plot->legend->setVisible(true);

    const auto refit = [this] {
        m_zoomed = false;
        refresh();
    };
    connect(m_tabs, &QTabBar::currentChanged, this, [this, refit](int tab) {
        m_logX->setChecked(chartTabs[tab].logX);
        m_logY->setChecked(chartTabs[tab].logY);
        refit();
    });
    for (QToolButton* button : {m_logX, m_logY, m_rate})
        connect(button, &QToolButton::clicked, this, refit);
    connect(save, &QToolButton::clicked, this, [this] {
        const QString name = QString(chartTabs[m_tabs->currentIndex()].name).toLower();
        if (const QString path = askToSave(this, "Export Plot", name, plotFileFilter); !path.isEmpty())
            exportTo(path);
    });
    connect(m_plot, &QCustomPlot::mouseDoubleClick, this, refit);
    connect(m_plot, &QCustomPlot::mouseWheel, this, [this] { m_zoomed = true; });
    connect(m_plot, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) { m_pressed = event->pos(); });
    connect(m_plot, &QCustomPlot::mouseRelease, this, [this](QMouseEvent* event) {
        if ((event->pos() - m_pressed).manhattanLength() > 3)
            m_zoomed = true;
        else if (const int trial = trialNear(event->pos()); trial >= 0)
            m_workbench.select(m_workbench.run()->index.trial(static_cast<std::size_t>(trial)).configuration);
    });
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        const int found = event->buttons() ? -1 : trialNear(event->pos());
        if (found < 0)
            return QToolTip::hideText();
        const RunIndex& index = m_workbench.run()->index;
        const auto trial = static_cast<std::size_t>(found);
        const QString text = configurationText(index.trial(trial).configuration) + "\n" +
                             timeText(index.times(trial).median) + ", " +
                             countText(index.times(trial).count, "sample", "samples");
        QToolTip::showText(event->globalPosition().toPoint(), literalHtml(text), m_plot);
    });
}

ChartKind ChartPanel::kind() const
{
    return static_cast<ChartKind>(m_tabs->currentIndex());
}

void ChartPanel::showChart(ChartKind kind)
{
    m_tabs->setCurrentIndex(static_cast<int>(kind));
}

Chart ChartPanel::currentChart(bool thinned) const
{
    const RunPointer& run = m_workbench.run();
    const RunPointer& other = m_workbench.otherRun();
    if (!run)
        return {};
    return makeChart(kind(), run->index,
                     {run->selected, run->pinned, other ? &other->index : nullptr, m_rate->isChecked(), thinned});
}

void ChartPanel::exportTo(const QString& path)
{
    if (m_workbench.run())
        exportPlot(m_workbench, *m_plot, path, chartCsv(currentChart(false), m_workbench.run()->index));
}

void ChartPanel::refresh()
{
    const RunPointer& run = m_workbench.run();
    if (std::exchange(m_shown, run.get()) != run.get())
        m_zoomed = false;
    m_rate->setText(run ? toQt(run->info().metric.unit).replace('&', "&&") : "");
    m_rate->setVisible(!m_rate->text().isEmpty());
    m_chart = currentChart(true);

    stylePlot(*m_plot);
    m_plot->clearPlottables();
    m_plot->clearItems();
    m_plot->legend->clear();
    QStringList named;
    for (const Chart::Series& series : m_chart.series)
        addSeries(series, named);
    // Takes up the spare height, so that the legend's lines stay together.
    m_plot->legend->addElement(new QCPLayoutElement(m_plot));
    for (int line = 0; line < m_plot->legend->rowCount() - 1; ++line)
        m_plot->legend->setRowStretchFactor(line, 0.001);
    m_plot->legend->setRowStretchFactor(m_plot->legend->rowCount() - 1, 1);
    if (m_chart.series.empty()) {
        auto* hint = new QCPItemText(m_plot);
        hint->position->setType(QCPItemPosition::ptAxisRectRatio);
        hint->position->setCoords(0.5, 0.5);
        hint->setColor(accents(palette()).quiet);
        hint->setFont(font());
        hint->setText(run && run->index.fastest() ? "This run has nothing to show here."
                                                  : "Timings appear here as they are measured.");
    }
    arrangeAxes();
    m_plot->replot();
}

void ChartPanel::addSeries(const Chart::Series& series, QStringList& named)
{
    using Role = Chart::Role;
    const Accents colours = accents(palette());
    const QColor text = palette().color(QPalette::Text);
    const QColor colourOf[] = {colours.quiet, colours.good, colours.good, colours.baseline, text, colours.other};
    const QColor colour = colourOf[static_cast<int>(series.role)];
    const bool crowded = series.points.size() > 300;
    const QCPScatterStyle markOf[] = {{QCPScatterStyle::ssDisc, colour, crowded ? 3.0 : 5.0},
                                      {QCPScatterStyle::ssCircle, colour, 7},
                                      {QCPScatterStyle::ssDiamond, colour, colour, 10},
                                      {QCPScatterStyle::ssSquare, colour, colour, 7},
                                      {QCPScatterStyle::ssCircle, colour, series.points.size() > 1 ? 9.0 : 15.0},
                                      {QCPScatterStyle::ssTriangle, colour, crowded ? 4.0 : 7.0}};

    std::vector<Chart::Point> points = series.points;
    std::ranges::sort(points, {}, &Chart::Point::x);
    QVector<double> x, y, below, above;
    for (const Chart::Point& point : points) {
        x << point.x;
        y << point.y;
        below << point.y - point.low;
        above << point.high - point.y;
    }
    QCPGraph* graph = m_plot->addGraph();
    graph->setName(series.name);
    if (series.shape == Chart::Shape::Level) {
        graph->setPen(QPen(colour, 1, Qt::DashLine));
        auto* line = new QCPItemStraightLine(m_plot);
        line->point1->setCoords(1, y[0]);
        line->point2->setCoords(2, y[0]);
        line->setPen(graph->pen());
    } else if (series.shape == Chart::Shape::Steps) {
        graph->setData(x, y, true);
        graph->setLineStyle(QCPGraph::lsStepLeft);
        graph->setPen(QPen(colour, 2));
    } else {
        graph->setData(x, y, true);
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setAdaptiveSampling(false);
        graph->setAntialiasedScatters(!crowded);
        graph->setScatterStyle(markOf[static_cast<int>(series.role)]);
    }
    if (series.shape == Chart::Shape::Bars) {
        auto* bars = new QCPErrorBars(m_plot->xAxis, m_plot->yAxis);
        bars->setDataPlottable(graph);
        bars->setData(below, above);
        bars->setPen(QPen(colour));
        bars->setSymbolGap(series.role == Role::Candidate ? 4 : 7);
    }
    if (!series.name.isEmpty() && !named.contains(series.name)) {
        named << series.name;
        graph->addToLegend();
    }
}

void ChartPanel::arrangeAxes()
{
    const bool categories = kind() == ChartKind::Ranking || kind() == ChartKind::Samples;
    m_logX->setEnabled(!categories);
    for (const auto& [axis, logarithmic] : {std::pair(m_plot->xAxis, m_logX->isChecked() && !categories),
                                            std::pair(m_plot->yAxis, m_logY->isChecked())}) {
        axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        axis->setTicker(QSharedPointer<QCPAxisTicker>(logarithmic ? new LogTicker : new QCPAxisTicker));
        axis->ticker()->setTickCount(axis == m_plot->yAxis ? 3 : 6);
        axis->setVisible(!m_chart.series.empty());
    }
    m_plot->xAxis->setLabel(categories ? QString() : m_chart.xLabel);
    m_plot->yAxis->setLabel(m_chart.yLabel);
    m_plot->xAxis->grid()->setVisible(!categories);
    const Qt::Orientations moving = categories ? Qt::Horizontal : Qt::Horizontal | Qt::Vertical;
    m_plot->axisRect()->setRangeZoom(moving);
    int room = 0;
    if (categories) {
        // Long configurations would leave room for only a few, so those go by rank.
        std::vector<QString> names = m_chart.categories;
        if (kind() == ChartKind::Ranking && widestName(names, m_plot->xAxis->tickLabelFont()) > 130) {
            for (std::size_t place = 0; place < names.size(); ++place)
                names[place] = QString("  #%1  ").arg(place + 1);
        }
        for (QString& name : names)
            name.replace("driver's choice", "driver");
        room = std::max(2, (m_plot->width() - 150) / widestName(names, m_plot->xAxis->tickLabelFont()));
        m_plot->xAxis->setTicker(QSharedPointer<CategoryTicker>::create(std::move(names), room));
    }
    if (m_zoomed)
        return;
    if (categories) {
        const auto count = static_cast<double>(m_chart.categories.size());
        m_plot->xAxis->setRange(0.5, 0.5 + (kind() == ChartKind::Ranking ? room : count));
    }
    fitRanges();
}

void ChartPanel::fitRanges()
{
    const bool categories = !m_chart.categories.empty();
    double left = HUGE_VAL, right = -HUGE_VAL, bottom = HUGE_VAL, top = -HUGE_VAL;
    for (const Chart::Series& series : m_chart.series) {
        for (const Chart::Point& point : series.points) {
            const bool level = series.shape == Chart::Shape::Level;
            if (categories && (level || !m_plot->xAxis->range().contains(point.x)))
                continue;
            // In the ranking, one slow sample must not flatten the differences that matter.
            const double reach = kind() == ChartKind::Ranking ? 1.2 : HUGE_VAL;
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
        fit(m_plot->xAxis, left, right, 0.03);
    fit(m_plot->yAxis, bottom, top, 0.12);
}

int ChartPanel::trialNear(const QPoint& position) const
{
    int trial = -1;
    double nearest = 10;
    if (!m_shown || m_shown != m_workbench.run().get())
        return trial;
    for (const Chart::Series& series : m_chart.series) {
        for (const Chart::Point& point : series.points) {
            const double distance = std::hypot(m_plot->xAxis->coordToPixel(point.x) - position.x(),
                                               m_plot->yAxis->coordToPixel(point.y) - position.y());
            if (point.trial >= 0 && series.shape != Chart::Shape::Level && distance <= nearest) {
                nearest = distance;
                trial = point.trial;
            }
        }
    }
    return trial;
}

} // namespace ndtune
