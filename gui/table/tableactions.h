#pragma once

#include <QKeySequence>
#include <QList>
#include <QObject>
#include <QString>
#include <QStringList>

#include <functional>
#include <memory>
#include <string>

class QAction;
class QMenu;

namespace ndtune {

class ReplaceBar;
class TablePage;
class TablePanel;
class TableProgram;
class TableTabs;
class Table;

/// The editor's commands, each acting on the current tab. Their object names are "table.save" and the like.
class TableActions : public QObject {
public:
    TableActions(TablePanel& panel, TableTabs& tabs, ReplaceBar& replaceBar, TableProgram& program);

    const QList<QAction*>& file() const { return m_file; }
    const QList<QAction*>& edit() const { return m_edit; }
    const QList<QAction*>& kernel() const { return m_kernel; }
    const QList<QAction*>& tools() const { return m_tools; }
    QAction* named(const QString& name) const;

    /// Enables what suits the current table and selection, and lets the rest say why not.
    void update();

private:
    enum Need {
        Nothing = 0,
        Writable = 1,
        Rows = 2,
        Selection = 4,
        Kernel = 8,
        Json = 16,
        Retunable = 32,
        Binary = 64,
        Linked = 128,
        Targets = 256
    };
    using WithOther = void (*)(TablePage&, const std::shared_ptr<const Table>&, const QString&);

    QAction* add(QList<QAction*>& list, const char* name, const QString& text, int needs,
                 std::function<void(TablePage&)> act, const QKeySequence& shortcut = {});
    QMenu* addMenu(QList<QAction*>& list, const char* name, const QString& text, int needs,
                   std::function<void(QMenu&)> fill);
    void addSeparator(QList<QAction*>& list);
    void addFileActions();
    void addEditActions(ReplaceBar& replaceBar);
    void addKernelActions();
    void addTools();
    void listOtherTables(QMenu& menu, WithOther act);
    std::string deviceEnding() const;

    TablePanel& m_panel;
    TableTabs& m_tabs;
    TableProgram& m_program;
    QStringList m_shipped;
    QList<QAction*> m_file;
    QList<QAction*> m_edit;
    QList<QAction*> m_kernel;
    QList<QAction*> m_tools;
};

} // namespace ndtune
