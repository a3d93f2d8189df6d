#include "gui/plots/chartpanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/plots/chartview.h"
#include "gui/plots/plotstyle.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"
#include "gui/widgets/pictureexport.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QTabBar>
#include <QToolButton>

#include <algorithm>
#include <utility>

namespace ndtune {
namespace {

struct ChartTab {
    const char* name;
    const char* meaning;
    bool logX;
    bool logY;
};
constexpr ChartTab chartTabs[] = {
    {"Ranking", "The fastest candidates, with each median's 95% interval. Drag to see more.", false, true},
    {"Samples",
     "Every sample of the baseline, the winner, the selection and pinned candidates: minimum / median / maximum", false,
     false},
    {"Group size", "Time against the number of work-items in a group", true, true},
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

ChartPanel::ChartPanel(Selection& selection, Exports& exports, std::vector<ChartKind> kinds)
    : Panel(selection), m_exports(exports), m_kinds(std::move(kinds)), m_choice(new QComboBox),
      m_logX(toggle("Log X", "Logarithmic horizontal axis")), m_logY(toggle("Log Y", "Logarithmic vertical axis")),
      m_rate(toggle("Rate", "Show the rate in place of time")), m_plot(new ChartView)
{
    for (const ChartKind each : m_kinds)
        m_choice->addItem(chartTabs[static_cast<int>(each)].name);
    m_choice->setAccessibleName("Timing plots");
    QLabel* meaning = elidedLabel();
    makeQuiet(meaning);
    meaning->setText(chartTabs[static_cast<int>(kind())].meaning);
    m_logY->setChecked(chartTabs[static_cast<int>(kind())].logY);
    QToolButton* save = toggle("Export…", "Export the plot as PNG, PDF or CSV");
    save->setCheckable(false);
    QBoxLayout* layout = column({m_plot});
    QBoxLayout* top = row({m_choice, meaning, m_rate, m_logX, m_logY, save});
    top->setStretch(1, 1);
    top->setContentsMargins(4, 0, 0, 0);
    layout->insertLayout(0, top);
    layout->setSpacing(0);
    layout->setStretch(1, 1);
    setLayout(layout);
    m_choice->setVisible(m_kinds.size() > 1);

    const auto refit = [this] {
        m_plot->forgetZoom();
        refresh();
    };
    connect(m_choice, &QComboBox::currentIndexChanged, this, [this, refit, meaning] {
        const auto tab = static_cast<int>(kind());
        meaning->setText(chartTabs[tab].meaning);
        m_logX->setChecked(chartTabs[tab].logX);
        m_logY->setChecked(chartTabs[tab].logY);
        refit();
    });
    for (QToolButton* button : {m_logX, m_logY, m_rate})
        connect(button, &QToolButton::clicked, this, refit);
    connect(save, &QToolButton::clicked, this, [this] {
        const QString name = m_choice->currentText().toLower();
        if (const QString path = askToSave(this, "Export Plot", name, plotFileFilter); !path.isEmpty())
            exportTo(path);
    });
    connect(m_plot, &QCustomPlot::mouseDoubleClick, this, refit);
    m_plot->picked = [this](std::size_t trial) {
        if (const RunPointer run = m_shown.lock(); run && run == m_selection.run())
            m_selection.select(run->index().trial(trial).configuration);
    };
    m_plot->describe = [this](std::size_t trial) -> QString {
        const RunPointer run = m_shown.lock();
        if (!run)
            return QString();
        const RunIndex& index = run->index();
        return configurationText(index.trial(trial).configuration) + "\n" + timeText(index.times(trial).median) + ", " +
               countText(index.times(trial).count, "sample", "samples");
    };
}

ChartKind ChartPanel::kind() const
{
    return m_kinds[static_cast<std::size_t>(m_choice->currentIndex())];
}

void ChartPanel::showChart(ChartKind kind)
{
    m_choice->setCurrentIndex(static_cast<int>(std::ranges::find(m_kinds, kind) - m_kinds.begin()));
}

Chart ChartPanel::currentChart(bool thinned) const
{
    const RunPointer& run = m_selection.run();
    const RunPointer& other = m_selection.otherRun();
    if (!run)
        return {};
    return makeChart(kind(), run->index(),
                     {run->selected(), run->pinned(), other ? &other->index() : nullptr, m_rate->isChecked(), thinned,
                      thinned ? m_plot->rankingRoom(run->index()) : 0});
}

void ChartPanel::exportTo(const QString& path)
{
    if (m_selection.run())
        exportPlot(m_exports, *m_plot,
                   m_choice->currentText() + ": " + m_selection.target()->subject(m_selection.run().get()), path,
                   chartCsv(currentChart(false), m_selection.run()->index()));
}

void ChartPanel::resizeEvent(QResizeEvent*)
{
    invalidate();
}

void ChartPanel::refresh()
{
    const RunPointer& run = m_selection.run();
    if (std::exchange(m_shown, run).lock() != run)
        m_plot->forgetZoom();
    m_rate->setText(run ? toQt(run->info().metric.unit).replace('&', "&&") : "");
    m_rate->setVisible(!m_rate->text().isEmpty());

    m_plot->setChart(currentChart(true),
                     {.kind = kind(),
                      .logX = m_logX->isChecked(),
                      .logY = m_logY->isChecked(),
                      .hint = run && run->index().fastest() ? "This run has nothing to show here."
                                                            : "Timings appear here as they are measured."});
    m_logX->setVisible(!m_plot->hasCategories());
}

const Chart& ChartPanel::chart() const
{
    return m_plot->chart();
}

} // namespace ndtune
