#pragma once

#include "gui/shell/entry.h"

#include <QWidget>

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace ndtune {

class Workbench;

/// Everything that can be tuned or looked at, as a tree with each entry's state.
class KernelBrowser : public QWidget {
public:
    explicit KernelBrowser(Workbench& workbench);

    /// Queues every selected entry, or only its selected stages.
    void tuneSelected();

protected:
    void changeEvent(QEvent* event) override;

private:
    struct State {
        QString text;
        QString meaning;
        QColor colour;
    };

    void rebuild();
    void updateItem(QTreeWidgetItem* item, const Entry& entry);
    State stageState(const Entry& entry, const QString& stage) const;
    State entryState(const Entry& entry) const;
    void followCurrent();
    void applyFilter();
    void showMenu(const QPoint& position);
    EntryPointer entryOf(const QTreeWidgetItem* item) const;

    Workbench& m_workbench;
    QLineEdit* m_filter;
    QTreeWidget* m_tree;
    std::map<const Entry*, QTreeWidgetItem*> m_items;
    bool m_updating = false;
};

} // namespace ndtune
