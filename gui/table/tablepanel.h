#pragma once

#include "gui/model/rowlinks.h"
#include "gui/table/tableactions.h"
#include "gui/table/tabletabs.h"

#include <QAction>
#include <QList>
#include <QString>
#include <QWidget>

#include <functional>

class QLayout;
class QSplitter;

namespace ndtune {

class TableFilterBar;

/// The table editor: the open tables in tabs, with their tools.
class TablePanel : public QWidget {
    Q_OBJECT

public:
    TablePanel(Tables& tables, TableProgram& program);
    ~TablePanel() override;

    /// Places a bar above the grid, and a panel beside it.
    void addViews(QWidget* above, QWidget* beside);
    /// Null where there is none. It is valid until the table changes.
    const Row* currentRow() const;
    /// By the end of its object's name: "save".
    QAction* action(const QString& name) const { return m_actions.named(name); }

    /// Selects the current table's row for the key, if it has one.
    void showKey(const QString& key);
    void showRow(std::size_t row);
    /// As TableTabs::confirmClosing, for every table.
    void confirmClose(const std::function<void()>& then) { m_tabs.confirmClosing(m_tabs.pages(), then); }

    // For the menus, with separators. Save has Ctrl+S; the editing shortcuts act only while the panel has the focus.
    QList<QAction*> fileActions() const { return m_actions.file(); }
    QList<QAction*> editActions() const { return m_actions.edit(); }
    QList<QAction*> toolActions() const { return m_actions.kernel() + m_actions.tools(); }

signals:
    /// Or anything in it.
    void currentRowChanged();
    void rowActionRequested(const QString& key, ndtune::RowLinks::RowAction action);

private:
    QLayout* makeButtons();
    void adopt(TablePage* page);
    void refresh();

    TableTabs m_tabs;
    TableFilterBar* m_filterBar;
    ReplaceBar* m_replaceBar;
    TableActions m_actions;
    QSplitter* m_splitter;
};

} // namespace ndtune
