#include "gui/table/rowpanel.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/table/format.h"
#include "engine/table/keyparts.h"
#include "engine/table/links.h"
#include "gui/space/mapgroup.h"
#include "gui/table/contentspanel.h"
#include "gui/table/tablepanel.h"
#include "gui/widgets/factlist.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QStringList>
#include <QTimer>
#include <QToolButton>

namespace ndtune {

namespace {

/// "16×4096 (5 launches), 8×64".
QString globalSizesText(const std::vector<RowLaunch>& launches)
{
    constexpr qsizetype listed = 4;
    QStringList sizes;
    for (const RowLaunch& launch : launches)
        sizes << extentText(launch.gws) + (launch.count > 1 ? " (" + countText(launch.count) + " launches)" : "");
    return sizes.mid(0, listed).join(", ") +
           (sizes.size() > listed ? QString(" and %1 more").arg(sizes.size() - listed) : "");
}

} // namespace

RowPanel::RowPanel(TablePanel& table, Tables& tables, RowLinks& links, TableProgram& program)
    : m_table(table), m_tables(tables), m_links(links), m_program(program), m_title(elidedLabel()),
      m_facts(new FactList), m_obstacle(plainLabel({}, true)), m_map(new MapGroup)
{
    scaleFont(m_title, 1, true);
    makeQuiet(m_obstacle);
    m_obstacle->setObjectName("rowObstacle");
    m_map->setObjectName("rowMap");
    QBoxLayout* buttons = row({});
    for (const char* name : {"retune", "remeasure", "show"})
        buttons->addWidget(m_buttons.emplace_back(actionButton(table.action(name))));
    buttons->addStretch();
    QBoxLayout* layout = column({m_title, m_facts, m_obstacle, m_map, nullptr}, 6);
    layout->insertLayout(2, buttons);
    layout->setStretch(4, 1);
    layout->insertWidget(5, new ContentsPanel(table, tables, this), 1);
    setLayout(layout);

    auto* pause = new QTimer(this);
    pause->setSingleShot(true);
    connect(pause, &QTimer::timeout, this, &RowPanel::refresh);
    connect(&table, &TablePanel::currentRowChanged, pause, qOverload<>(&QTimer::start));
    connect(&program, &TableProgram::changed, pause, qOverload<>(&QTimer::start));
    connect(&tables.jobs(), &Jobs::activityChanged, pause, qOverload<>(&QTimer::start));
}

void RowPanel::showEvent(QShowEvent*)
{
    refresh();
}

void RowPanel::refresh()
{
    if (!isVisible())
        return;
    const Row* current = m_table.currentRow();
    const auto& links = m_tables.current().links();
    const auto* launches = current && links ? links->launchesOf(current->key) : nullptr;
    // A key need not start with its kernel's name, which only the link tells.
    m_title->setText(!current                         ? "No row is selected"
                     : launches && !launches->empty() ? toQt(launches->front().kernel)
                                                      : toQt(splitEnding(current->key).configId));
    showFacts(current);
    // An application's own rows have no problem file to measure or show, and only ACL's can be retuned.
    const TableFormat& format = m_tables.table()->format();
    const QAction* retune = m_table.action("retune");
    for (QToolButton* button : m_buttons)
        button->setVisible(button->isEnabled() ||
                           (button->defaultAction() == retune ? format.takesOurKeys : format.holds(Field::Parameters)));
    m_obstacle->setText(current && !retune->isEnabled() && !m_program.isRunning() ? retune->statusTip() : "");
    m_obstacle->setHidden(m_obstacle->text().isEmpty());
    m_map->setVisible(format.takesOurKeys);
    showMap(current);
}

void RowPanel::showFacts(const Row* current)
{
    if (!current)
        return m_facts->setFacts({});
    const auto& links = m_tables.current().links();
    const auto* launches = links ? links->launchesOf(current->key) : nullptr;
    const bool gains = current->timeMs > 0 && current->baselineMs > current->timeMs;
    const bool isUsed = launches && !launches->empty();
    QString time;
    if (current->timeMs > 0)
        time = timeText(current->timeMs) + (gains ? ", against " + timeText(current->baselineMs) : "");
    else if (isUsed)
        time = timeText(links->deviceMs * links->shareOf(current->key)) + " of " + timeText(links->deviceMs);
    m_facts->setFacts({{"Runs with", configurationText({current->lws, current->wbsm, current->parameters})},
                       {"Global size", isUsed                     ? globalSizesText(*launches)
                                       : volume(current->gws) > 0 ? extentText(current->gws)
                                                                  : ""},
                       {"Device", toQt(current->device)},
                       {"Time", time},
                       {"Retuned", m_program.retuneOf(current->key).outcome}});
}

void RowPanel::showMap(const Row* current)
{
    RunPointer run = current ? m_program.retuneOf(current->key).run : nullptr;
    if (current && !run)
        run = m_links.runOf(current->key);
    if (!run)
        return m_map->setContent({.hint = current ? "Retune the row to see its map." : "Select a row to see its map."});
    m_map->setContent({.facets = {{run, defaultProjection(run->index()), run->sizeAndDevice()}}});
}

} // namespace ndtune
