#include "gui/table/tablepanel.h"

#include "gui/model/tableprogram.h"
#include "gui/table/replacebar.h"
#include "gui/table/tablefilterbar.h"
#include "gui/table/tablepage.h"
#include "gui/widgets/look.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QItemSelectionModel>
#include <QKeySequence>
#include <QLayout>
#include <QMenu>
#include <QModelIndex>
#include <QPoint>
#include <QSplitter>
#include <QTabBar>
#include <QTableView>

#include <utility>

namespace ndtune {

TablePanel::TablePanel(Tables& tables, TableProgram& program)
    : m_tabs(tables, *this), m_filterBar(new TableFilterBar(m_tabs)),
      m_replaceBar(new ReplaceBar([this]() -> TablePage& { return m_tabs.current(); }, this)),
      m_actions(*this, m_tabs, *m_replaceBar, program), m_splitter(new QSplitter)
{
    m_splitter->addWidget(m_tabs.stack());
    QBoxLayout* tools = row({m_filterBar}, 4);
    tools->setStretch(0, 1);
    tools->addLayout(makeButtons());
    QBoxLayout* layout = column({m_tabs.bar(), m_replaceBar, m_splitter});
    layout->insertLayout(1, tools);
    layout->setSpacing(0);
    layout->setStretch(3, 1);
    layout->setContentsMargins(0, 4, 0, 0);
    setLayout(layout);
    addAction(tr("Filter"), QKeySequence::Find, m_filterBar, qOverload<>(&QWidget::setFocus))
        ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    for (const auto& [keys, step] : {std::pair(tr("Ctrl+PgDown"), 1), std::pair(tr("Ctrl+PgUp"), -1)}) {
        addAction({}, keys, this, [this, step = step] {
            QTabBar* bar = m_tabs.bar();
            bar->setCurrentIndex((bar->currentIndex() + step + bar->count()) % bar->count());
            m_tabs.current().setFocus();
        })->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    }

    connect(&m_tabs, &TableTabs::pageAdded, this, &TablePanel::adopt);
    connect(&program, &TableProgram::changed, this, &TablePanel::refresh);
    connect(&m_tabs, &TableTabs::changed, this, &TablePanel::refresh);
    for (TablePage* page : m_tabs.pages())
        adopt(page);
    refresh();
}

TablePanel::~TablePanel()
{
    // A cell that is being typed into commits as it goes, and nobody is left to hear of it.
    m_tabs.disconnect();
    for (TablePage* page : findChildren<TablePage*>()) {
        page->model().disconnect(this);
        page->grid().selectionModel()->disconnect(&m_actions);
        page->grid().selectionModel()->disconnect(this);
    }
}

QLayout* TablePanel::makeButtons()
{
    QBoxLayout* buttons = row({});
    for (const char* name : {"add", "delete", "undo", "redo", "save"})
        buttons->addWidget(actionButton(m_actions.named(name)));
    auto* menu = new QMenu(this);
    menu->setToolTipsVisible(true);
    menu->addActions(m_actions.file());
    menu->addSeparator();
    menu->addAction(m_actions.named("replace"));
    menu->addActions(m_actions.tools());
    buttons->addWidget(menuButton(tr("More"), menu));
    return buttons;
}

void TablePanel::adopt(TablePage* page)
{
    TableGrid* grid = &page->grid();
    connect(&page->model(), &TableModel::modelReset, this, &TablePanel::refresh);
    connect(&page->model(), &TableModel::problemsCounted, this, &TablePanel::refresh);
    connect(grid->selectionModel(), &QItemSelectionModel::selectionChanged, &m_actions, &TableActions::update);
    connect(grid->selectionModel(), &QItemSelectionModel::currentChanged, &m_actions, &TableActions::update);
    connect(grid->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &TablePanel::currentRowChanged);
    for (const auto signal : {&QTableView::clicked, &QTableView::activated}) {
        connect(grid, signal, this, [this](const QModelIndex& index) {
            // With Ctrl or Shift, a click only selects.
            if (index.column() == static_cast<int>(Column::Kernel) && !QGuiApplication::keyboardModifiers())
                m_actions.named("show")->trigger();
        });
    }
    grid->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(grid, &QWidget::customContextMenuRequested, this, [this, grid](const QPoint& position) {
        auto* menu = new QMenu(grid);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->setToolTipsVisible(true);
        menu->addActions(m_actions.kernel() + m_actions.edit());
        menu->popup(grid->viewport()->mapToGlobal(position));
    });
}

void TablePanel::refresh()
{
    setFocusProxy(&m_tabs.current());
    m_actions.update();
    m_replaceBar->listColumns();
    m_filterBar->refresh();
    emit currentRowChanged();
}

void TablePanel::addViews(QWidget* above, QWidget* beside)
{
    static_cast<QBoxLayout*>(layout())->insertWidget(1, above);
    m_splitter->addWidget(beside);
    m_splitter->setCollapsible(0, false);
    m_splitter->setSizes({7000, 3000});
}

const Row* TablePanel::currentRow() const
{
    const auto place = m_tabs.current().grid().currentRow();
    return place ? &m_tabs.current().model().table().row(*place) : nullptr;
}

void TablePanel::showKey(const QString& key)
{
    TablePage& page = m_tabs.current();
    const auto& device = m_tabs.tables().context()->device;
    const Row* found = page.table().find(key.toStdString(), device ? device->name : "");
    const auto current = page.grid().currentRow();
    if (found && !page.grid().isTyping() && !(current && page.table().row(*current).key == found->key))
        page.grid().selectRows({*page.table().indexOf(found->key, found->device)});
}

void TablePanel::showRow(std::size_t row)
{
    m_tabs.current().reveal({row});
}

} // namespace ndtune
