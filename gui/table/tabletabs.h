#pragma once

#include "gui/model/tables.h"

#include <QList>
#include <QObject>
#include <QPointer>
#include <QWidget>

#include <functional>
#include <vector>

class QStackedWidget;
class QTabBar;

namespace ndtune {

class TablePage;

/// A tab and a page for each open table.
class TableTabs : public QObject {
    Q_OBJECT

public:
    /// The two widgets become children of `panel`, which places them.
    TableTabs(Tables& tables, QWidget& panel);
    ~TableTabs() override;

    Tables& tables() const { return m_tables; }
    QTabBar* bar() const { return m_bar; }
    QStackedWidget* stack() const { return m_stack; }
    TablePage& current() const;
    std::vector<TablePage*> pages() const;

    void close(TablePage& page);
    /// Asks about those that are unsaved. `then` runs once each is saved or given up: at once where none is saved,
    /// and never where the user cancels or a save fails.
    void confirmClosing(const std::vector<TablePage*>& pages, const std::function<void()>& then);

signals:
    /// Another page is current, or something about it is.
    void changed();
    void pageAdded(ndtune::TablePage* page);

private:
    void add(TableDocument* document);
    void remove(const TableDocument* document);
    void follow();
    void askAbout(QList<QPointer<TablePage>> pages, const std::function<void()>& then);

    Tables& m_tables;
    QTabBar* m_bar;
    QStackedWidget* m_stack;
};

} // namespace ndtune
