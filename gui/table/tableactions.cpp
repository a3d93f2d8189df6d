#include "gui/table/tableactions.h"

#include "engine/qt/qtext.h"
#include "engine/table/formats.h"
#include "engine/table/key.h"
#include "engine/table/limits.h"
#include "engine/table/tablefile.h"
#include "gui/model/tableprogram.h"
#include "gui/table/cachetools.h"
#include "gui/table/replacebar.h"
#include "gui/table/tableclipboard.h"
#include "gui/table/tablepage.h"
#include "gui/table/tablepanel.h"
#include "gui/table/tabletabs.h"
#include "gui/table/tabletools.h"
#include "gui/widgets/look.h"

#include <QAction>
#include <QDir>
#include <QFileInfo>
#include <QMenu>
#include <QPointer>

#include <algorithm>
#include <utility>
#include <vector>

namespace ndtune {

TableActions::TableActions(TablePanel& panel, TableTabs& tabs, ReplaceBar& replaceBar, TableProgram& program)
    : m_panel(panel), m_tabs(tabs), m_program(program)
{
    addFileActions();
    addEditActions(replaceBar);
    addKernelActions();
    addTools();
}

QAction* TableActions::named(const QString& name) const
{
    return m_panel.findChild<QAction*>("table." + name);
}

QAction* TableActions::add(QList<QAction*>& list, const char* name, const QString& text, int needs,
                           std::function<void(TablePage&)> act, const QKeySequence& shortcut)
{
    auto* action = new QAction(text, &m_panel);
    action->setObjectName(QString("table.") + name);
    action->setData(needs);
    action->setShortcut(shortcut);
    action->setShortcutContext(&list == &m_file ? Qt::WindowShortcut : Qt::WidgetWithChildrenShortcut);
    connect(action, &QAction::triggered, this, [this, act = std::move(act)] {
        m_tabs.current().grid().finishTyping();
        act(m_tabs.current());
    });
    m_panel.addAction(action);
    list << action;
    return action;
}

QMenu* TableActions::addMenu(QList<QAction*>& list, const char* name, const QString& text, int needs,
                             std::function<void(QMenu&)> fill)
{
    auto* menu = new QMenu(text, &m_panel);
    menu->menuAction()->setObjectName(QString("table.") + name);
    menu->menuAction()->setData(needs);
    connect(menu, &QMenu::aboutToShow, this, [menu, fill = std::move(fill)] {
        menu->clear();
        fill(*menu);
    });
    list << menu->menuAction();
    return menu;
}

void TableActions::addSeparator(QList<QAction*>& list)
{
    list << new QAction(&m_panel);
    list.last()->setSeparator(true);
}

std::string TableActions::deviceEnding() const
{
    const auto& device = m_tabs.tables().context()->device;
    return device ? tableKey("", *device).substr(1) : "";
}

void TableActions::addFileActions()
{
    addMenu(m_file, "new", tr("&New Table"), Nothing, [this](QMenu& menu) {
        for (const TableFormat* format : tableFormats())
            menu.addAction(toQt(format->title), this, [this, format] { m_tabs.tables().addNew(*format); });
    });
    add(m_file, "open", tr("Open &Table…"), Nothing, [this](TablePage& page) {
        if (const QString path = chooseTableToOpen(&m_panel, tr("Open Table"), page.document().path()); !path.isEmpty())
            m_tabs.tables().open(path);
    });
    addMenu(m_file, "shipped", tr("Open S&hipped Table"), Nothing, [this](QMenu& menu) {
        for (const QString& path : m_shipped)
            menu.addAction(QFileInfo(path).fileName(), this, [this, path] { m_tabs.tables().open(path); });
        if (menu.isEmpty())
            menu.addAction(tr("None is installed"))->setEnabled(false);
    });
    const auto listShipped = [] {
        QStringList paths;
        for (const QFileInfo& file : QDir(Tables::shippedFolder()).entryInfoList({"*.json", "*.csv"}))
            paths << file.canonicalFilePath();
        return paths;
    };
    m_tabs.tables()
        .jobs()
        .run(Worker::Files, listShipped, [this](const QStringList& paths) { m_shipped = paths; }, {})
        .detach(this);
    add(
        m_file, "save", tr("&Save Table"), Writable, [](TablePage& page) { saveTablePage(page, false); },
        QKeySequence::Save)
        ->setIconText(tr("Save"));
    add(
        m_file, "saveAs", tr("Save Table &As…"), Writable, [](TablePage& page) { saveTablePage(page, true); },
        tr("Ctrl+Shift+S"));
    add(m_file, "copyTable", tr("Edit a Cop&y"), Rows,
        [this](TablePage& page) { m_tabs.tables().addCopy(page.document()); });
    add(m_file, "close", tr("&Close Table"), Nothing, [this](TablePage& page) { m_tabs.close(page); });
}

void TableActions::addEditActions(ReplaceBar& replaceBar)
{
    add(
        m_edit, "undo", tr("&Undo"), Writable, [](TablePage& page) { page.document().undo(); }, QKeySequence::Undo)
        ->setIconText(tr("Undo"));
    QAction* redo = add(m_edit, "redo", tr("&Redo"), Writable, [](TablePage& page) { page.document().redo(); });
    redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
    redo->setIconText(tr("Redo"));
    addSeparator(m_edit);
    const auto cut = [](TablePage& page) {
        page.grid().selectRows(page.grid().selectedRows());
        copyCells(page);
        page.deleteRows();
    };
    add(m_edit, "cut", tr("Cu&t Rows"), Writable | Selection, cut, QKeySequence::Cut);
    add(m_edit, "copy", tr("&Copy"), Selection, copyCells, QKeySequence::Copy);
    add(m_edit, "paste", tr("&Paste"), Writable, pasteCells, QKeySequence::Paste);
    addSeparator(m_edit);
    add(
        m_edit, "add", tr("&Add Row"), Writable, [this](TablePage& page) { page.addRow(deviceEnding()); },
        Qt::Key_Insert)
        ->setIconText(tr("Add"));
    add(m_edit, "delete", tr("&Delete Rows"), Writable | Selection, &TablePage::deleteRows, QKeySequence::Delete)
        ->setIconText(tr("Delete"));
    add(m_edit, "set", tr("&Set a Column…"), Writable | Selection, setCellsByDialog);
    QAction* overrides = add(
        m_edit, "override", tr("&Override the Program's Size"), Writable | Selection | Json, [this](TablePage& page) {
            page.setCells(page.grid().selectedRows(), Column::Overrides, named("override")->isChecked() ? "yes" : "no");
            page.grid().fitColumns();
        });
    overrides->setCheckable(true);
    overrides->setWhatsThis(infoOf(Column::Overrides).help);
    add(
        m_edit, "replace", tr("&Find and Replace…"), Nothing, [&replaceBar](TablePage&) { replaceBar.open(); },
        tr("Ctrl+H"));
}

void TableActions::addKernelActions()
{
    const auto request = [this](RowLinks::RowAction action) {
        return [this, action](TablePage& page) {
            if (const auto row = page.grid().currentRow())
                emit m_panel.rowActionRequested(toQt(page.table().row(*row).key), action);
        };
    };
    add(m_kernel, "show", tr("Show Row's &Kernel"), Kernel, request(RowLinks::RowAction::Show))
        ->setIconText(tr("Show kernel"));
    add(m_kernel, "remeasure", tr("Re-m&easure Row"), Kernel, request(RowLinks::RowAction::Remeasure))
        ->setIconText(tr("Measure"));
    QAction* retune = add(m_kernel, "retune", tr("Retu&ne Row"), Retunable, [this, request](TablePage& page) {
        // A linked program has the last word, so it comes before a problem file.
        std::vector<std::string> keys;
        for (const std::size_t place : page.grid().selectedRows()) {
            if (m_program.whyNotRetunable(page.table().row(place).key).isEmpty())
                keys.push_back(page.table().row(place).key);
        }
        if (keys.empty())
            request(RowLinks::RowAction::Retune)(page);
        else
            m_program.retune(keys);
    });
    retune->setIconText(tr("Retune"));
    retune->setIcon(namedIcon("tune"));
    retune->setWhatsThis(tr("Search the selected rows' local sizes again (F5)"));
    add(
        m_kernel, "retuneCostliest", tr("Retune the Costliest &Ten"), Linked,
        [this](TablePage&) { m_program.retuneCostliest(); }, tr("Ctrl+F5"))
        ->setWhatsThis(tr("Search the ten rows with the largest share of time, and keep the sizes that make the "
                          "program faster (Ctrl+F5)"));
    addSeparator(m_kernel);
}

void TableActions::listOtherTables(QMenu& menu, WithOther act)
{
    TablePage* page = &m_tabs.current();
    const auto withFile = [page, act](const QString& path) {
        page->document().runJob(
            page, [file = path.toStdString()] { return std::make_shared<const Table>(readTable(file)); },
            [page, act, path](const auto& table) {
                act(*page, table, tr("%1 on disk").arg(QFileInfo(path).fileName()));
            },
            [page](const QString& cause) { page->postError(cause); });
    };
    for (TablePage* other : m_tabs.pages()) {
        if (other != page)
            menu.addAction(other->document().name().replace('&', "&&"), page, [page, other = QPointer(other), act] {
                if (other)
                    act(*page, other->document().table(), other->document().name());
            });
    }
    if (act == compareWith && !page->document().path().isEmpty())
        menu.addAction(tr("Its &Saved Version"), page, [page, withFile] { withFile(page->document().path()); });
    menu.addAction(tr("A &File…"), page, [page, withFile] {
        if (const QString path = chooseTableToOpen(page, tr("The Other Table"), page->document().path());
            !path.isEmpty())
            withFile(path);
    });
}

void TableActions::addTools()
{
    addMenu(m_tools, "compare", tr("Com&pare With"), Nothing,
            [this](QMenu& menu) { listOtherTables(menu, compareWith); });
    addMenu(m_tools, "merge", tr("&Merge From"), Writable, [this](QMenu& menu) { listOtherTables(menu, mergeFrom); });
    add(m_tools, "retarget", tr("&Retarget…"), Writable | Rows | Targets,
        [this](TablePage& page) { retargetByDialog(page, deviceEnding()); });
    add(m_tools, "split", tr("Split by De&vice…"), Rows, splitIntoFolder);
    add(m_tools, "dedupe", tr("Remove Dup&licates"), Writable | Rows, [](TablePage& page) {
        const std::size_t before = page.table().size();
        page.edit(tr("Remove Duplicates"), [&] { return patchToRemoveHidden(page.table()); });
        page.post({Finding::Level::Note,
                   tr("Removed %1 without effect.").arg(toQt(countOf(before - page.table().size(), "duplicate")))});
    });
    add(m_tools, "convert", tr("C&onvert or Repair…"), Writable, convertByDialog);
    add(m_tools, "trim", tr("Drop Program &Binaries"), Writable | Binary, dropBinaries)
        ->setIconText(tr("Drop binaries"));
    addMenu(m_tools, "keepDevice", tr("Keep One &Device"), Writable | Binary,
            [this](QMenu& menu) { listDevicesToKeep(m_tabs.current(), menu); });
    QAction* against = addMenu(m_tools, "against", tr("Check &Against a Newer Cache"), Binary, [this](QMenu& menu) {
                           listOtherTables(menu, checkAgainst);
                       })->menuAction();
    against->setIconText(tr("Check against  "));
    against->setWhatsThis(tr("Mark what the release of MNN that wrote another cache would drop from this one"));
    add(m_tools, "header", tr("E&xport C Header…"), Rows, exportHeader);
}

void TableActions::update()
{
    const TablePage& page = m_tabs.current();
    const auto place = page.grid().currentRow();
    const Row* row = place ? &page.model().table().row(*place) : nullptr;
    const bool known = row && m_tabs.tables().context()->kernelOf(row->key);
    const TableFormat& format = page.table().format();
    const QString unknown = !format.takesOurKeys
                                ? tr("Only %1 itself can run this row's kernel.").arg(toQt(format.application))
                            : row ? tr("Open this row's problem file first.")
                                  : tr("Select a row first.");
    const QString notInProgram = row && format.isLinkable ? m_program.whyNotRetunable(row->key) : unknown;
    const std::pair<Need, QString> obstacles[] = {
        {Writable, page.document().isReadOnly() ? tr("The table is read-only. Edit a copy.") : ""},
        {Rows, page.table().size() == 0 ? tr("The table has no rows.") : ""},
        {Json, format.holds(Field::Permissions) ? "" : tr("Only NDTune's own JSON tables hold this.")},
        {Binary, format.isBinary ? "" : tr("Only MNN's caches hold programs.")},
        {Selection, page.grid().selectionModel()->selection().isEmpty() ? tr("Select a row first.") : ""},
        {Kernel, known ? "" : unknown},
        {Targets, format.takesOurKeys ? "" : tr("These keys name no target.")},
        {Linked, m_program.whyNotRetunable()},
        {Retunable, known ? "" : notInProgram}};
    for (QAction* action : m_file + m_edit + m_kernel + m_tools) {
        const auto* first = std::ranges::find_if(
            obstacles, [&](const auto& each) { return action->data().toInt() & each.first && !each.second.isEmpty(); });
        const QString why = first == std::end(obstacles) ? QString() : first->second;
        action->setEnabled(why.isEmpty());
        action->setStatusTip(why);
        action->setToolTip(why.isEmpty() ? action->whatsThis() : why);
    }
    named("override")->setChecked(row && row->overridesProgram);

    const auto name = [](QAction* action, const QString& text, const std::string& step) {
        action->setText(text.arg(toQt(step)).trimmed());
        action->setToolTip(step.empty() ? tr("There is no such step.") : action->text().remove('&'));
        action->setEnabled(action->isEnabled() && !step.empty());
    };
    name(named("undo"), tr("&Undo %1"), page.document().history().undoName());
    name(named("redo"), tr("&Redo %1"), page.document().history().redoName());
}

} // namespace ndtune
