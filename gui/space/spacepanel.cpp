#include "gui/space/spacepanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "gui/plots/plotstyle.h"
#include "gui/space/glyphlegend.h"
#include "gui/space/gridtext.h"
#include "gui/space/heatmap.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/look.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

#include <optional>
#include <string>
#include <utility>

namespace ndtune {

SpacePanel::SpacePanel(Selection& selection, Measuring& measuring, Devices& devices, Exports& exports)
    : Panel(selection), m_measuring(measuring), m_devices(devices), m_exports(exports), m_x(new QComboBox),
      m_y(new QComboBox), m_others(new QToolButton), m_colouring(new QComboBox),
      m_measure(new QAction(namedIcon("measure"), "Measure", this)), m_map(new HeatMap), m_legend(new GlyphLegend)
{
    m_x->setAccessibleName("Horizontal axis");
    m_y->setAccessibleName("Vertical axis");
    m_x->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_y->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_colouring->setAccessibleName("What the colours show");
    m_colouring->addItems({"Time", "Ratio", "Relative ratio"});
    m_colouring->setToolTip("Ratio: this run's time over the other's.\nRelative ratio: the same, with each run divided "
                            "by its own best first.");

    m_others->setMenu(new QMenu(this));
    m_others->setAccessibleName("The other axes");
    auto* measure = new QToolButton;
    measure->setDefaultAction(m_measure);
    measure->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_measure->setToolTip("Measure the selected cell now. Drag over the map to choose several.");
    auto* view = new QToolButton;
    view->setText("View ");
    view->setMenu(makeViewMenu());
    for (QToolButton* button : {m_others, view, measure}) {
        button->setAutoRaise(true);
        button->setPopupMode(QToolButton::InstantPopup);
    }
    QBoxLayout* layout = column({m_map, m_legend});
    layout->insertLayout(
        0, row({plainLabel(" X"), m_x, plainLabel(" Y"), m_y, m_others, nullptr, m_colouring, measure, view}, 2));
    layout->setSpacing(0);
    layout->setStretch(1, 1);
    setLayout(layout);
    m_map->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_map->addAction(m_measure);
    m_map->addActions(view->menu()->actions());

    for (QComboBox* box : {m_x, m_y}) {
        connect(box, &QComboBox::activated, this, [this, box] {
            Projection next = m_projection;
            auto [own, rest] = box == m_x ? std::tie(next.x, next.y) : std::tie(next.y, next.x);
            const std::string name = box->currentText().toStdString();
            if (name == rest)
                rest = own;
            own = name;
            next.fixed.erase(name);
            project(next);
        });
    }
    connect(m_colouring, &QComboBox::activated, this, &Panel::invalidate);
    connect(m_others->menu(), &QMenu::aboutToShow, this, &SpacePanel::fillOthersMenu);
    connect(m_measure, &QAction::triggered, this, [this] { m_measuring.measure(chosen()); });
    connect(m_map, &HeatMap::activated, m_measure, &QAction::trigger);
    connect(m_map, &HeatMap::regionChanged, this, &SpacePanel::updateMeasureAction);
    connect(m_map, &HeatMap::picked, this, [this](GridCell cell) {
        if (m_run == m_selection.run())
            m_selection.select(m_grid.configurationAt(m_run->index(), cell));
    });
    connect(&devices, &Devices::changed, this, &Panel::invalidate);
    connect(&selection, &Selection::currentChanged, this, [this] {
        // Across devices or sizes one factor would colour every cell alike.
        const RunPointer& ours = m_selection.run();
        const RunPointer& theirs = m_selection.otherRun();
        const bool alike = ours && theirs && ours->info().rules.gws == theirs->info().rules.gws &&
                           ours->info().device.name == theirs->info().device.name;
        m_colouring->setCurrentIndex(static_cast<int>(alike ? Colouring::Ratio : Colouring::RelativeRatio));
    });
    m_map->describe = [this](GridCell cell) {
        const RunPointer& other = m_selection.otherRun();
        return cellText(m_grid, cell, m_run->index(), other ? &other->index() : nullptr);
    };
    layOut();
    setFocusProxy(m_map);
}

QMenu* SpacePanel::makeViewMenu()
{
    auto* menu = new QMenu(this);
    menu->addAction("Show the &Whole Space", m_map, &HeatMap::resetZoom);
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

void SpacePanel::fillOthersMenu()
{
    QMenu* menu = m_others->menu();
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    for (const Axis& axis : m_run->index().axes()) {
        if (axis.name == m_projection.x || axis.name == m_projection.y || !varies(axis))
            continue;
        const auto fixed = m_projection.fixed.find(axis.name);
        const bool isFixed = fixed != m_projection.fixed.end();
        QMenu* values =
            menu->addMenu(toQt(axis.name + ": " + (isFixed ? toString(fixed->second) : "best")).replace('&', "&&"));
        values->setStyleSheet("QMenu { menu-scrollable: 1 }");
        const auto offer = [&](const QString& text, const std::optional<Value>& value) {
            QAction* action =
                values->addAction(QString(text).replace('&', "&&"), this, [this, name = axis.name, value] {
                    Projection next = m_projection;
                    next.fixed.erase(name);
                    if (value)
                        next.fixed[name] = *value;
                    project(next);
                });
            action->setCheckable(true);
            action->setChecked(isFixed ? value == fixed->second : !value);
        };
        offer("Best of all", std::nullopt);
        for (const Value& value : axis.values)
            offer(toQt(toString(value)), value);
    }
}

void SpacePanel::project(const Projection& projection)
{
    m_projection = projection;
    layOut();
    refresh();
}

void SpacePanel::layOut()
{
    m_grid = {};
    QStringList names;
    QStringList fixed;
    if (m_run) {
        m_axesRevision = m_run->index().axesRevision();
        m_grid.layOut(m_run->index(), m_projection);
        for (const Axis& axis : m_run->index().axes()) {
            if (varies(axis) || axis.name == m_projection.x || axis.name == m_projection.y)
                names << toQt(axis.name);
        }
    }
    for (const auto& [box, name] : {std::pair(m_x, m_projection.x), std::pair(m_y, m_projection.y)}) {
        box->clear();
        box->addItems(names);
        box->setCurrentIndex(box->findText(toQt(name)));
        box->setEnabled(names.size() > 1);
    }
    for (const auto& [name, value] : m_projection.fixed)
        fixed << toQt(name + "=" + toString(value)).replace('&', "&&");
    m_others->setText("Others: " +
                      (fixed.isEmpty()     ? "best"
                       : fixed.size() == 1 ? fixed[0]
                                           : QString("%1 fixed").arg(fixed.size())) +
                      " ");
    m_others->setVisible(names.size() > 2);
    m_map->setAxes(m_grid, m_projection);
}

void SpacePanel::refresh()
{
    const RunPointer& run = m_selection.run();
    if (run != m_run) {
        // The user's axes stay from a plan to its run, and from one run of a kernel to the next.
        if (run && !(m_run && m_run->info().key == run->info().key &&
                     m_run->index().axes().size() == run->index().axes().size()))
            m_projection = defaultProjection(run->index());
        m_run = run;
        layOut();
    } else if (run && run->index().axesRevision() != m_axesRevision) {
        if (m_projection.x.empty())
            m_projection = defaultProjection(run->index());
        layOut();
    }
    const RunIndex* other = m_selection.otherRun() ? &m_selection.otherRun()->index() : nullptr;
    m_colouring->setVisible(other != nullptr);
    MapImage image;
    std::optional<GridCell> selected;
    if (m_grid.width() > 0) {
        m_grid.fill(run->index());
        image = paintMap(m_grid, run->index(), other, static_cast<Colouring>(m_colouring->currentIndex()), m_limit,
                         palette());
        if (run->selected())
            selected = m_grid.cellOf(run->index(), *run->selected());
    }
    m_legend->setGlyphs(image.glyphsInUse, run && run->hasChoice());
    m_map->setImage(std::move(image), selected, hint());
    updateMeasureAction();
}

QString SpacePanel::hint() const
{
    const TargetPointer& target = m_selection.target();
    if (m_run)
        return m_projection.x.empty() ? "This run has no dimensions to show."
                                      : "These two axes make too many cells. Choose others.";
    if (target && !target->failure().isEmpty())
        return "There is nothing to search until the cause above is mended.";
    if (target && target->isProblem() && m_devices.isSearching())
        return "Waiting for " + machineText(m_devices.remote().name) + " to answer…";
    if (target)
        return "Building the kernel and listing its candidates…";
    return "The candidates appear here.";
}

std::vector<Configuration> SpacePanel::chosen() const
{
    if (!m_run || m_run != m_selection.run())
        return {};
    if (const auto region = m_map->region())
        return m_grid.configurationsIn(m_run->index(), region->first, region->second);
    return m_run->selected() ? std::vector{*m_run->selected()} : std::vector<Configuration>();
}

void SpacePanel::updateMeasureAction()
{
    const std::size_t count = chosen().size();
    m_measure->setText(count > 1 ? "Measure " + countText(count) : "Measure");
    m_measure->setEnabled(count > 0 && m_measuring.isPossible());
}

void SpacePanel::exportTo(const QString& path)
{
    if (m_run)
        exportPlot(m_exports, m_map->plot(), m_run->title(), path, gridCsv(m_grid, m_projection, m_run->index()));
}

} // namespace ndtune
