#include "gui/plots/chartpanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/plots/chartview.h"
#include "gui/plots/plotstyle.h"
#include "gui/shell/dialogs.h"
#include "gui/shell/look.h"
#include "gui/shell/workbench.h"

#include <QBoxLayout>
#include <QTabBar>
#include <QToolButton>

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

} // namespace

ChartPanel::ChartPanel(Workbench& workbench)
    : Panel(workbench), m_tabs(new QTabBar), m_logX(toggle("Log X", "Logarithmic horizontal axis")),
      m_logY(toggle("Log Y", "Logarithmic vertical axis")), m_rate(toggle("Rate", "Show the rate in place of time")),
      m_plot(new ChartView)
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

    const auto refit = [this] {
        m_plot->forgetZoom();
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
    m_plot->picked = [this](std::size_t trial) {
        if (const RunPointer run = m_shown.lock(); run && run == m_workbench.run())
            m_workbench.select(run->index.trial(trial).configuration);
    };
    m_plot->describe = [this](std::size_t trial) -> QString {
        const RunPointer run = m_shown.lock();
        if (!run)
            return QString();
        const RunIndex& index = run->index;
        return configurationText(index.trial(trial).configuration) + "\n" + timeText(index.times(trial).median) + ", " +
               countText(index.times(trial).count, "sample", "samples");
    };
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
    if (std::exchange(m_shown, run).lock() != run)
        m_plot->forgetZoom();
    m_rate->setText(run ? toQt(run->info().metric.unit).replace('&', "&&") : "");
    m_rate->setVisible(!m_rate->text().isEmpty());

    m_plot->setChart(currentChart(true),
                     {.kind = kind(),
                      .logX = m_logX->isChecked(),
                      .logY = m_logY->isChecked(),
                      .hint = run && run->index.fastest() ? "This run has nothing to show here."
                                                          : "Timings appear here as they are measured."});
    m_logX->setEnabled(!m_plot->hasCategories());
}

const Chart& ChartPanel::chart() const
{
    return m_plot->chart();
}

} // namespace ndtune
