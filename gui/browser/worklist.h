#pragma once

#include "gui/model/selection.h"
#include "gui/model/workstatus.h"

#include <QEvent>
#include <QPoint>
#include <QString>
#include <QWidget>

#include <map>

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace ndtune {

/// The user's open work as a tree: programs, kernels, stages and runs. Its filter also finds built-in kernels.
class WorkList : public QWidget {
public:
    WorkList(OpenWork& work, Selection& selection, Tuning& tuning, Tables& tables, Devices& devices);

protected:
    void changeEvent(QEvent* event) override;

private:
    void rebuild();
    void updateTarget(const TargetDocument* target);
    void listRuns(QTreeWidgetItem* parent, const TargetDocument& target, const QString& stage);
    void showLine(QTreeWidgetItem* item, const QString& name, const WorkStatus& status);
    void showItem(const QTreeWidgetItem* item);
    void markSelected();
    void followSelection();
    void showMenu(const QPoint& position);
    /// Null for a heading, and for a kernel that is not open.
    TargetPointer targetOf(const QTreeWidgetItem* item) const;

    OpenWork& m_work;
    Selection& m_selection;
    Tuning& m_tuning;
    WorkStatuses m_statuses;
    QLineEdit* m_filter;
    QTreeWidget* m_tree;
    std::map<const TargetDocument*, QTreeWidgetItem*> m_items;
    bool m_updating = false;
};

} // namespace ndtune
