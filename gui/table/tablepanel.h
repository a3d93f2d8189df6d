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

namespace ndtune {

class TableFilterBar;

/// The table editor: the open tables in tabs, with their tools.
class TablePanel : public QWidget {
    Q_OBJECT

public:
    explicit TablePanel(Tables& tables);
    ~TablePanel() override;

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
    void rowActionRequested(const QString& key, ndtune::RowLinks::RowAction action);

private:
    QLayout* makeButtons();
    void adopt(TablePage* page);
    void refresh();

    TableTabs m_tabs;
    TableFilterBar* m_filterBar;
    ReplaceBar* m_replaceBar;
    TableActions m_actions;
};

} // namespace ndtune
