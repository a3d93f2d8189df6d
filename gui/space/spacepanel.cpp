#include "gui/space/spacepanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/session/rewritestage.h"
#include "gui/space/axischooser.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"
#include "gui/widgets/pictureexport.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QPainter>
#include <QSizePolicy>
#include <QToolButton>
#include <QWidget>

#include <algorithm>
#include <utility>

namespace ndtune {

namespace {

/// The entries of the box that shows while two runs are compared.
enum ComparisonView { BothRuns, RatioOfRuns, RelativeRatioOfRuns };

QString sideBySideText(const SideBySide& choice)
{
    const QString texts[] = {"One map", "By " + axisTitle(choice.axis), "By size", "By run"};
    return texts[static_cast<int>(choice.kind)];
}

} // namespace

SpacePanel::SpacePanel(Selection& selection, Measuring& measuring, MapFigures& figures, Devices& devices,
                       Exports& exports)
    : Panel(selection), m_measuring(measuring), m_figures(figures), m_devices(devices), m_exports(exports),
      m_axes(new AxisChooser), m_beside(new QComboBox), m_comparison(new QComboBox),
      m_measure(new QAction(namedIcon("measure"), "Measure", this)),
      m_measureAll(new QAction(namedIcon("measure"), "Measure All", this)), m_maps(new MapGroup)
{
    m_beside->setAccessibleName("Maps side by side");
    m_beside->setToolTip("Slices, problem sizes or runs side by side, on one scale");
    m_beside->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_comparison->setAccessibleName("What the colours show");
    m_comparison->addItems({"Both runs", "Ratio", "Relative ratio"});
    m_comparison->setToolTip("Ratio: this run's time over the other's.\nRelative ratio: the same, with each run "
                             "divided by its own best first.");
    m_measureAll->setObjectName("measureAll");
    QMenu* view = makeViewMenu();
    QToolButton* measureAll = actionButton(m_measureAll);
    connect(m_measureAll, &QAction::visibleChanged, measureAll,
            [this, measureAll] { measureAll->setVisible(m_measureAll->isVisible()); });
    auto* top = new QWidget;
    top->setLayout(row({m_axes, m_beside, m_comparison, nullptr, measureAll, menuButton("View", view)}, 2));
    // On a narrow screen the boxes give way, and the window does not grow.
    top->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QBoxLayout* layout = column({top, m_maps});
    layout->setSpacing(0);
    layout->setStretch(1, 1);
    setLayout(layout);
    setFocusProxy(m_maps);
    m_maps->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_maps->addActions(view->actions());

    connect(m_axes, &AxisChooser::changed, this, &SpacePanel::refresh);
    connect(m_beside, &QComboBox::activated, this,
            [this](int place) { setSideBySide(m_choices[static_cast<std::size_t>(place)]); });
    connect(m_comparison, &QComboBox::activated, this, &Panel::invalidate);
    connect(m_measure, &QAction::triggered, this, [this] { m_measuring.measure(chosen()); });
    connect(m_measureAll, &QAction::triggered, this, [this] {
        const std::vector<Configuration> dragged = m_maps->dragged(m_selection.run());
        m_measuring.measure(dragged.empty() ? m_maps->untried(m_selection.run()) : dragged);
    });
    connect(m_maps, &MapGroup::activated, m_measure, &QAction::trigger);
    connect(m_maps, &MapGroup::viewChanged, this, &SpacePanel::updateActions);
    connect(m_maps, &MapGroup::picked, this, [this](const RunPointer& run, const Configuration& configuration) {
        if (run == m_rewritten.run())
            return m_selection.select(withRecipe(configuration, m_rewritten.recipe()));
        const TargetPointer& target = m_selection.target();
        if (run != m_selection.run() && run != m_selection.otherRun() && target &&
            std::ranges::count(target->runs(), run))
            m_selection.showRun(run);
        run->select(configuration);
        m_selection.select(configuration);
        updateActions();
    });
    connect(&devices, &Devices::changed, this, &Panel::invalidate);
    connect(&figures, &MapFigures::changed, this, &Panel::invalidate);
    connect(&selection, &Selection::currentChanged, this, [this] {
        // Across devices or sizes one factor would colour every cell alike.
        const RunPointer& ours = m_selection.run();
        const RunPointer& theirs = m_selection.otherRun();
        const bool alike = ours && theirs && ours->info().rules.gws == theirs->info().rules.gws &&
                           ours->info().device.name == theirs->info().device.name;
        m_comparison->setCurrentIndex(alike ? RatioOfRuns : RelativeRatioOfRuns);
    });
}

QMenu* SpacePanel::makeViewMenu()
{
    auto* menu = new QMenu(this);
    menu->addAction(m_measure);
    menu->addAction("Show the &Whole Space", m_maps, &MapGroup::resetZoom);
    QAction* powers = menu->addAction("Only &Powers of Two", this, [this](bool only) {
        MapProjection next = m_axes->projection();
        next.onlyPowersOfTwo = only;
        m_axes->setProjection(next);
    });
    powers->setCheckable(true);
    QAction* every = menu->addAction("Every Local &Size", this, [this](bool shown) {
        MapProjection next = m_axes->projection();
        next.everySize = shown;
        m_axes->setProjection(next);
    });
    every->setCheckable(true);
    QAction* predictions = menu->addAction("Predict &Untried Cells", this, [this](bool predicts) {
        m_predicts = predicts;
        invalidate();
    });
    predictions->setCheckable(true);
    predictions->setChecked(m_predicts);
    QMenu* limits = menu->addMenu("&Colours End At");
    auto* group = new QActionGroup(this);
    for (const double limit : {1.1, 1.5, 2.0, 5.0, 10.0, 1e9}) {
        QAction* action =
            limits->addAction(limit < 1e9 ? QString("%1×").arg(limit) : "The slowest", this, [this, limit] {
                m_limit = limit;
                invalidate();
            });
        action->setCheckable(true);
        action->setChecked(limit == m_limit);
        group->addAction(action);
    }
    menu->addAction("&Export Map…", this, [this] {
        if (const QString path = askToSave(this, "Export Map", "space", plotFileFilter); !path.isEmpty())
            exportTo(path);
    });
    return menu;
}

void SpacePanel::setSideBySide(const SideBySide& choice)
{
    m_sideBySide = choice;
    refresh();
}

void SpacePanel::listSideBySide()
{
    const RunPointer& run = m_selection.run();
    const std::vector<SideBySide> choices =
        run ? sideBySideChoices(*m_selection.target(), *run, m_axes->projection()) : std::vector<SideBySide>{{}};
    if (std::exchange(m_choices, choices) != choices) {
        m_beside->clear();
        for (const SideBySide& choice : choices)
            m_beside->addItem(sideBySideText(choice));
    }
    const auto chosen = std::ranges::find(choices, m_sideBySide);
    m_beside->setCurrentIndex(chosen == choices.end() ? 0 : static_cast<int>(chosen - choices.begin()));
    m_beside->setVisible(choices.size() > 1 && !m_selection.otherRun());
    m_comparison->setVisible(m_selection.otherRun() != nullptr);
}

std::vector<MapFacet> SpacePanel::facets() const
{
    using enum MapFacet::Shows;
    const RunPointer& run = m_selection.run();
    const MapProjection& projection = m_axes->projection();
    if (!run)
        return {};
    if (const RunPointer& other = m_selection.otherRun()) {
        if (m_comparison->currentIndex() == BothRuns)
            return {{run, projection, "This run: " + run->title()},
                    {other, projection, "Other run: " + other->title()}};
        return {{run, projection, "Against " + other->title(),
                 m_comparison->currentIndex() == RatioOfRuns ? Ratio : RelativeRatio}};
    }
    if (const MapFigures::Figure* figure = m_figures.figure())
        return {{run, projection, "Measured time"}, {run, projection, figure->label + " (from the model)", Figure}};
    if (const RunPointer& rewritten = m_rewritten.run(); rewritten && m_beside->currentIndex() == 0) {
        const MapFacet facet{rewritten, defaultProjection(rewritten->index()),
                             "Rewritten with " + toQt(m_rewritten.recipe())};
        // A rewrite that is only tried comes without a search of the original.
        if (run->index().plainTrials() <= 2)
            return {facet};
        return {{run, projection, "As written"}, facet};
    }
    return facetsOf(*m_selection.target(), run, projection,
                    m_choices[static_cast<std::size_t>(m_beside->currentIndex())], m_maps->room());
}

void SpacePanel::resizeEvent(QResizeEvent*)
{
    if (m_beside->currentIndex() > 0)
        invalidate();
}

void SpacePanel::refresh()
{
    if (m_axes->follow(m_selection.run()))
        m_sideBySide = {SideBySide::Kind::Slices, localAxisName(2)};
    listSideBySide();
    m_rewritten.follow(m_selection.run());
    m_maps->setContent({facets(), m_selection.otherRun(), &m_figures, m_predicts, m_limit, hint()});
    updateActions();
}

QString SpacePanel::hint() const
{
    const TargetPointer& target = m_selection.target();
    if (const RunPointer& run = m_selection.run())
        return "There is no space to map: the local size is fixed at " + configurationText(run->info(), {}) +
               ", and there are no parameters.\nTo search one, list the values of a macro under [parameters] in the "
               "problem file, or tick a rewrite.";
    if (target && !target->failure().isEmpty())
        return "There is nothing to search until the cause above is fixed.";
    if (target && target->isProblem() && m_devices.isSearching())
        return "Waiting for " + machineText(m_devices.remote().name) + " to answer…";
    return target && target->isRecorded() ? "Reading the recorded times…"
                                          : "Building the kernel and listing its candidates…";
}

std::vector<Configuration> SpacePanel::chosen() const
{
    const std::vector<Configuration> dragged = m_maps->dragged(m_selection.run());
    const auto selected = m_selection.configuration();
    return dragged.empty() && selected ? std::vector{*selected} : dragged;
}

void SpacePanel::updateActions()
{
    const std::size_t count = chosen().size();
    const QString obstacle = m_measuring.obstacle();
    m_measure->setText(count > 1 ? "Measure These " + countText(count) : "Measure This Cell");
    m_measure->setEnabled(count > 0 && obstacle.isEmpty());
    const std::size_t untried = m_maps->untriedCount(m_selection.run());
    m_measureAll->setText(count > 1 ? "Measure these " + countText(count)
                                    : "Measure " + countText(untried) + " untried");
    m_measureAll->setVisible(count > 1 || untried > 0);
    m_measureAll->setEnabled((count > 1 || untried > 0) && obstacle.isEmpty());
    m_measureAll->setToolTip(obstacle.isEmpty()
                                 ? "Measure every cell that has no time yet. Drag over the map to choose some."
                                 : literalHtml(obstacle));
}

void SpacePanel::exportTo(const QString& path)
{
    if (!m_selection.run())
        return;
    if (path.endsWith(".csv", Qt::CaseInsensitive))
        return m_exports.saveText(path, m_maps->csv());
    exportPicture<QPainter>(m_exports, path, m_selection.target()->subject(m_selection.run().get()), m_maps->size(),
                            *this, [this](QPainter& painter) { m_maps->draw(painter); });
}

} // namespace ndtune
