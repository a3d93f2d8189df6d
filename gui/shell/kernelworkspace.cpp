#include "gui/shell/kernelworkspace.h"

#include "gui/browser/devicepanel.h"
#include "gui/browser/searchform.h"
#include "gui/browser/setuppanel.h"
#include "gui/browser/worklist.h"
#include "gui/explain/findinglist.h"
#include "gui/explain/whypanel.h"
#include "gui/plots/chartpanel.h"
#include "gui/plots/effectspanel.h"
#include "gui/plots/resultspanel.h"
#include "gui/plots/sweeppanel.h"
#include "gui/shell/startpage.h"
#include "gui/source/changespanel.h"
#include "gui/source/launchpanel.h"
#include "gui/source/outputpanel.h"
#include "gui/source/sourcepanel.h"
#include "gui/space/comparepanel.h"
#include "gui/space/spacepanel.h"
#include "gui/space/verdictpanel.h"
#include "gui/widgets/detailtabs.h"
#include "gui/widgets/look.h"

#include <QApplication>
#include <QBoxLayout>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>

#include <algorithm>
#include <utility>

namespace ndtune {

KernelWorkspace::KernelWorkspace(Models& models)
    : m_models(models), m_start(new StartPage(models.work, models.tuning)),
      m_source(new SourcePanel(models.selection, models.jobs, models.messages, models.explanations)),
      m_launch(new LaunchPanel(models.selection, models.jobs, models.messages, models.devices, models.tables,
                               models.tuning)),
      m_columns(new QSplitter)
{
    auto* pages = new QStackedWidget;
    pages->addWidget(m_start);
    pages->addWidget(makeResults());
    m_columns->addWidget(makeSidebar());
    m_columns->addWidget(pages);
    m_columns->setStretchFactor(1, 1);
    m_columns->setCollapsible(1, false);
    setLayout(column({m_columns}));
    connect(&models.selection, &Selection::targetSwitched, pages, [this, pages] {
        const bool hasTarget = m_models.selection.target() != nullptr;
        const bool leavesStart = hasTarget && m_start->isAncestorOf(QApplication::focusWidget());
        pages->setCurrentIndex(hasTarget ? 1 : 0);
        setFocusProxy(hasTarget ? static_cast<QWidget*>(m_map) : m_start);
        if (leavesStart)
            m_map->setFocus();
    });

    setFocusProxy(m_start);
    resetLayout();
    const Settings& settings = models.settings;
    m_columns->restoreState(settings.value("kernel/columns").toByteArray());
    m_results->restoreState(settings.value("kernel/results").toByteArray());
}

KernelWorkspace::~KernelWorkspace()
{
    m_models.tuning.setCommitter([](const std::function<void()>& then) { then(); });
}

QWidget* KernelWorkspace::makeSidebar()
{
    Models& models = m_models;
    m_list = new WorkList(models.work, models.selection, models.tuning, models.tables, models.devices);
    auto* setup = new SetupPanel(models.selection, models.arguments);
    auto* search = new SearchForm(models.selection, models.tuning);
    auto* form = new QWidget;
    form->setLayout(column({setup, search, nullptr}, 6));
    form->layout()->setSpacing(8);
    QWidget* settings = scrolling(form);
    settings->hide();
    m_sidebar = new QSplitter(Qt::Vertical);
    m_sidebar->addWidget(m_list);
    m_sidebar->addWidget(settings);
    connect(&models.selection, &Selection::targetSwitched, settings,
            [this, settings] { settings->setVisible(m_models.selection.target() != nullptr); });
    models.tuning.setCommitter([this, setup, search](const std::function<void()>& then) {
        search->finishTyping();
        setup->finishTyping();
        m_source->saveAll(then);
    });
    return m_sidebar;
}

QWidget* KernelWorkspace::makeResults()
{
    Models& models = m_models;
    m_map = new SpacePanel(models.selection, models.measuring, models.figures, models.devices, models.exports);
    m_why = new WhyPanel(models.selection, models.explanations, models.measuring, models.rows);
    connect(&m_why->findings(), &FindingList::sourceRequested, this,
            [this](const QString& file, int line) { showSource(file, line, 0); });
    m_details = new DetailTabs(m_map);
    addDetails();
    m_results = new QSplitter;
    m_results->addWidget(m_details);
    m_results->addWidget(m_why);
    m_results->setStretchFactor(0, 1);
    m_results->setCollapsible(0, false);
    for (QSplitter* splitter : {m_columns, m_results}) {
        connect(splitter, &QSplitter::splitterMoved, this, [this] {
            m_models.settings.setValue("kernel/columns", m_columns->saveState());
            m_models.settings.setValue("kernel/results", m_results->saveState());
        });
    }
    auto* results = new QWidget;
    QBoxLayout* layout =
        column({new VerdictPanel(models.selection, models.tuning, models.tables, models.rows), m_results});
    layout->setStretch(1, 1);
    layout->setSpacing(0);
    results->setLayout(layout);
    return results;
}

void KernelWorkspace::addDetail(const QString& title, QWidget* page, double share,
                                const std::function<bool()>& condition)
{
    m_details->addPage(title, page, share);
    if (!condition)
        return;
    connect(&m_models.selection, &Selection::changed, page, [this, page, condition] {
        if (m_models.selection.target())
            m_details->setPageAvailable(page, condition());
    });
}

void KernelWorkspace::addDetails()
{
    using enum ChartKind;
    constexpr double low = 0.28;
    constexpr double middle = 0.38;
    constexpr double half = 0.5;
    constexpr double tall = 0.64;
    Models& models = m_models;
    Selection& selection = models.selection;
    const auto launches = [&selection] { return selection.target()->isProblem(); };
    addDetail("Ranking", new ChartPanel(selection, models.exports, {Ranking}), low);
    addDetail("Samples", new ChartPanel(selection, models.exports, {Samples, Volume, Progress, Drift}), low);
    auto* results = new ResultsPanel(selection, models.measuring, models.exports);
    auto* effects = new EffectsPanel(selection);
    auto* changes = new ChangesPanel(selection, models.exports);
    addDetail("Results", results, half);
    addDetail("Sizes", new SweepPanel(selection, models.sweep), middle,
              [&selection] { return SweepPanel::hasSizes(*selection.target()); });
    addDetail("Parameters", effects, middle,
              [&selection] { return selection.run() && !selection.run()->info().origin.parameters.empty(); });
    addDetail("Compare", new ComparePanel(selection, models.work), low);
    addDetail("Source", m_source, tall, [&selection] { return !selection.target()->isRecorded(); });
    addDetail("Changes", changes, half, [&selection] { return ChangesPanel::hasContent(selection); });
    addDetail("Output", new OutputPanel(selection, models.jobs, models.measuring), tall, launches);
    addDetail("Stages", m_launch, tall, launches);
    addDetail("Device", new DevicePanel(selection, models.devices), half);
    // With nothing to map or rank, the source with its findings is what there is to see.
    connect(&selection, &Selection::currentChanged, m_source, [this, &selection, opened = QString()]() mutable {
        const RunPointer& run = selection.run();
        if (run && selection.target()->isProblem() && std::ranges::none_of(run->index().axes(), varies) &&
            std::exchange(opened, selection.target()->source()) != selection.target()->source())
            m_details->showPage(m_source);
    });
    connect(effects, &EffectsPanel::filterRequested, results, [this, results](const QString& filter) {
        m_details->showPage(results);
        results->setFilter(filter);
    });
    connect(&models.explanations, &Explanations::rewriteTried, changes, [this, changes] {
        if (ChangesPanel::hasContent(m_models.selection))
            m_details->showPage(changes);
    });
    connect(&models.sweep, &SizeSweep::finished, m_map,
            [this] { m_map->setSideBySide({SideBySide::Kind::Sizes, {}}); });
    connect(m_source, &SourcePanel::modifiedChanged, m_details,
            [this] { m_details->setPageTitle(m_source, m_source->modifiedFiles().isEmpty() ? "Source" : "Source*"); });
}

void KernelWorkspace::resetLayout()
{
    const int letter = fontMetrics().horizontalAdvance('n');
    const bool narrow = screen()->availableSize().width() < 160 * letter;
    m_columns->setSizes({(narrow ? 23 : 28) * letter, 80 * letter});
    m_results->setSizes({40 * letter, (narrow ? 36 : 42) * letter});
    m_sidebar->setSizes({300, 560});
}

void KernelWorkspace::focusFilter()
{
    m_list->setFocus(Qt::ShortcutFocusReason);
}

void KernelWorkspace::focusMap()
{
    if (m_details->sizes().front() == 0)
        m_details->setFolded(true);
    m_map->setFocus(Qt::ShortcutFocusReason);
}

void KernelWorkspace::focusTypedSize()
{
    m_why->setFocus(Qt::ShortcutFocusReason);
}

void KernelWorkspace::runStages()
{
    m_details->showPage(m_launch);
    m_launch->launch();
}

bool KernelWorkspace::showSource(const QString& file, int line, int column)
{
    const bool known = m_source->showPlace(file, line, column);
    if (known)
        m_details->showPage(m_source);
    return known;
}

} // namespace ndtune
