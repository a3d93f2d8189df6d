#include "gui/table/tablepanel.h"

#include "engine/qt/qtext.h"
#include "engine/table/dialect.h"
#include "gui/table/replacebar.h"
#include "gui/table/tableactions.h"
#include "gui/table/tablepage.h"
#include "gui/table/tabletabs.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace ndtune {

class TablePanel::Implementation : public QObject {
public:
    Implementation(TablePanel& panel, const QString& recoveryFolder)
        : tabs(panel, recoveryFolder),
          replaceBar(new ReplaceBar([this]() -> TablePage& { return tabs.current(); }, &panel)),
          actions(panel, tabs, *replaceBar), m_panel(panel)
    {
        auto* layout = new QVBoxLayout(&panel);
        layout->setContentsMargins({});
        layout->setSpacing(0);
        layout->addLayout(makeTopRow());
        layout->addWidget(replaceBar);
        layout->addWidget(tabs.stack(), 1);

        connect(&tabs, &TableTabs::pageAdded, this, &Implementation::adopt);
        connect(&tabs, &TableTabs::changed, this, &Implementation::update);
        connect(&tabs, &TableTabs::opened, &panel, &TablePanel::fileOpened);
        connect(&tabs, &TableTabs::message, &panel, &TablePanel::message);
    }

    void update()
    {
        const TablePage& page = tabs.current();
        actions.update();
        replaceBar->listColumns();
        showQuery(page.model());
        if (std::exchange(m_announced, page.document().table()) != page.document().table())
            emit m_panel.tableChanged();
        if (const bool modified = m_panel.isModified(); std::exchange(m_modified, modified) != modified)
            emit m_panel.modifiedChanged(modified);
    }

    TableTabs tabs;
    ReplaceBar* replaceBar;
    TableActions actions;

private:
    QLayout* makeTopRow()
    {
        m_filter->setObjectName("tableFilter");
        m_filter->setAccessibleName(tr("Filter"));
        m_filter->setPlaceholderText(tr("Filter: gemm type:f16 x>4"));
        m_filter->setToolTip(literalHtml(tr("Every word must match: text in the key, COLUMN:VALUE, COLUMN>NUMBER or "
                                            "COLUMN<NUMBER. A leading - excludes.\nColumns: %1")
                                             .arg(toQt(columnNames()))));
        m_filter->setClearButtonEnabled(true);
        m_filter->setMaximumWidth(260);
        m_filter->setMinimumWidth(90);
        auto* focusFilter = new QAction(&m_panel);
        focusFilter->setShortcut(QKeySequence::Find);
        focusFilter->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        connect(focusFilter, &QAction::triggered, m_filter, qOverload<>(&QWidget::setFocus));
        m_panel.addAction(focusFilter);

        using enum Column;
        m_grouping->setObjectName("tableGrouping");
        m_grouping->setAccessibleName(tr("Group by"));
        m_grouping->addItem(tr("No groups"), -1);
        for (const Column column : {Kernel, DataType, Layout, Dimensions, Target, ComputeUnits, Device, Origin})
            m_grouping->addItem(tr("By %1").arg(infoOf(column).name), static_cast<int>(column));
        m_problems->setObjectName("tableProblems");
        m_problems->setCheckable(true);
        m_problems->setAutoRaise(true);
        m_problems->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        m_count->setObjectName("tableCount");
        m_count->setForegroundRole(QPalette::PlaceholderText);
        connect(m_filter, &QLineEdit::textEdited, this, &Implementation::takeQuery);
        connect(m_grouping, &QComboBox::activated, this, &Implementation::takeQuery);
        connect(m_problems, &QToolButton::clicked, this, &Implementation::takeQuery);

        auto* row = new QHBoxLayout;
        row->setContentsMargins(0, 1, 2, 0);
        row->setSpacing(4);
        row->addWidget(tabs.bar(), 0, Qt::AlignBottom);
        row->addStretch(1);
        row->addWidget(m_count);
        row->addWidget(m_problems);
        row->addWidget(m_filter, 4);
        row->addWidget(m_grouping);
        for (const char* name : {"add", "delete", "undo", "redo", "save"}) {
            auto* button = new QToolButton;
            button->setAutoRaise(true);
            button->setDefaultAction(actions.named(name));
            row->addWidget(button);
        }
        auto* more = new QToolButton;
        more->setText(tr("More  "));
        more->setAutoRaise(true);
        more->setPopupMode(QToolButton::InstantPopup);
        auto* menu = new QMenu(more);
        menu->addActions(actions.file());
        menu->addSeparator();
        menu->addAction(actions.named("replace"));
        menu->addActions(actions.tools());
        more->setMenu(menu);
        row->addWidget(more);
        return row;
    }

    void adopt(TablePage* page)
    {
        TableGrid* grid = &page->grid();
        connect(&page->model(), &TableModel::modelReset, this, &Implementation::update);
        connect(&page->model(), &TableModel::problemsCounted, this, &Implementation::update);
        connect(grid->selectionModel(), &QItemSelectionModel::selectionChanged, &actions, &TableActions::update);
        connect(grid->selectionModel(), &QItemSelectionModel::currentChanged, &actions, &TableActions::update);
        connect(grid, &QTableView::activated, this, [this](const QModelIndex& index) {
            if (index.column() == static_cast<int>(Column::Kernel))
                actions.named("show")->trigger();
        });
        grid->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(grid, &QWidget::customContextMenuRequested, this, [this, grid](const QPoint& position) {
            auto* menu = new QMenu(grid);
            menu->setAttribute(Qt::WA_DeleteOnClose);
            menu->addActions(actions.kernel() + actions.edit());
            menu->popup(grid->viewport()->mapToGlobal(position));
        });
    }

    void takeQuery()
    {
        RowQuery query = tabs.current().model().query();
        const int group = m_grouping->currentData().toInt();
        query.filter = m_filter->text().toStdString();
        query.groupBy = group < 0 ? std::nullopt : std::optional(static_cast<Column>(group));
        query.onlyFindings = m_problems->isChecked();
        tabs.current().grid().setQuery(query);
    }

    void showQuery(const TableModel& model)
    {
        const RowQuery& query = model.query();
        if (m_filter->text() != toQt(query.filter))
            m_filter->setText(toQt(query.filter));
        m_grouping->setCurrentIndex(m_grouping->findData(query.groupBy ? static_cast<int>(*query.groupBy) : -1));

        const QString rows = toQt(countOf(model.table().size()));
        const QString dialect = toQt(toString(model.table().dialect()));
        m_count->setText(
            (model.matches() == model.table().size() ? rows : tr("%1 of %2").arg(model.matches()).arg(rows)) + ", " +
            dialect);
        m_count->setToolTip(toQt(dialectTitle(model.table().dialect())));

        const auto [errors, warnings] = model.problems();
        const auto& device = tabs.context().device;
        m_problems->setChecked(query.onlyFindings);
        m_problems->setVisible(errors + warnings > 0 || query.onlyFindings);
        m_problems->setIcon(iconOf(errors > 0     ? Finding::Level::Error
                                   : warnings > 0 ? Finding::Level::Warning
                                                  : Finding::Level::Note));
        m_problems->setText(toQt(countOf(errors + warnings, "problem")));
        m_problems->setToolTip(literalHtml(tr("Show only the rows with a problem.") +
                                           (device ? tr("\nLimits are those of %1.").arg(toQt(device->name)) : "")));
    }

    TablePanel& m_panel;
    QLineEdit* m_filter = new QLineEdit;
    QComboBox* m_grouping = new QComboBox;
    QToolButton* m_problems = new QToolButton;
    QLabel* m_count = new QLabel;
    std::shared_ptr<const Table> m_announced;
    bool m_modified = false;
};

TablePanel::TablePanel(QWidget* parent, const QString& recoveryFolder)
    : QWidget(parent), m_implementation(std::make_unique<Implementation>(*this, recoveryFolder))
{
    newTable();
}

TablePanel::~TablePanel()
{
    // A cell that is being typed into commits as it goes, and nobody is left to hear of it.
    m_implementation->tabs.disconnect();
    for (TablePage* page : m_implementation->tabs.pages()) {
        page->model().disconnect(m_implementation.get());
        page->grid().selectionModel()->disconnect(&m_implementation->actions);
    }
}

void TablePanel::openFile(const QString& path)
{
    m_implementation->tabs.open(path);
}

void TablePanel::newTable(Dialect dialect)
{
    m_implementation->tabs.addNew(dialect);
}

QStringList TablePanel::files() const
{
    QStringList paths;
    for (const TablePage* page : m_implementation->tabs.pages())
        paths << page->document().path();
    paths.removeAll(QString());
    return paths;
}

QString TablePanel::currentFile() const
{
    return m_implementation->tabs.current().document().path();
}

void TablePanel::recoverUnsaved()
{
    m_implementation->tabs.recover();
}

bool TablePanel::putRows(const std::vector<Row>& rows)
{
    TableTabs& tabs = m_implementation->tabs;
    const Dialect dialect = tabs.current().table().dialect();
    const auto needsJson = [dialect](const Row& row) {
        return !row.parameters.empty() || row.aboveKernelLimit || (row.wbsm != 0 && dialect != Dialect::AclWbsm);
    };
    if (dialect != Dialect::Json && std::ranges::any_of(rows, needsJson)) {
        const QString text =
            tr("ACL could not use this result from %1: it needs parameters, a batch size modifier or a "
               "group above the kernel's reported limit.")
                .arg(tabs.current().document().name());
        const auto addToNew = [this, rows] {
            newTable();
            putRows(rows);
        };
        tabs.current().post({Finding::Level::Warning, text, {{tr("Add to a New JSON Table"), addToNew}}});
        emit message(Finding::Level::Warning, text);
        return false;
    }
    if (tabs.current().document().isReadOnly())
        tabs.addCopy(tabs.current().document());
    return tabs.current().putRows(rows, tr("Add Result"));
}

void TablePanel::showKey(const QString& key)
{
    TablePage& page = m_implementation->tabs.current();
    const auto& device = m_implementation->tabs.context().device;
    const Row* row = page.table().find(key.toStdString(), device ? device->name : "");
    const auto current = page.grid().currentRow();
    if (row && !page.grid().isTyping() && !(current && page.table().row(*current).key == row->key))
        page.grid().selectRows({*page.table().indexOf(row->key, row->device)});
}

std::shared_ptr<const Table> TablePanel::table() const
{
    return m_implementation->tabs.current().document().table();
}

void TablePanel::setDevice(const std::optional<DeviceInfo>& device)
{
    CheckContext context = m_implementation->tabs.context();
    context.device = device;
    m_implementation->tabs.setContext(std::move(context));
}

void TablePanel::setKnownKernels(const std::vector<KnownKernel>& kernels)
{
    CheckContext context = m_implementation->tabs.context();
    context.setKernels(kernels);
    m_implementation->tabs.setContext(std::move(context));
}

bool TablePanel::isModified() const
{
    return std::ranges::any_of(m_implementation->tabs.pages(),
                               [](const TablePage* page) { return page->document().isModified(); });
}

bool TablePanel::confirmClose()
{
    return m_implementation->tabs.confirmClosing(m_implementation->tabs.pages());
}

QList<QAction*> TablePanel::fileActions() const
{
    return m_implementation->actions.file();
}

QList<QAction*> TablePanel::editActions() const
{
    return m_implementation->actions.edit();
}

QList<QAction*> TablePanel::toolActions() const
{
    return m_implementation->actions.kernel() + m_implementation->actions.tools();
}

} // namespace ndtune
