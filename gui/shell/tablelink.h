#pragma once

#include "gui/shell/entry.h"

namespace ndtune {

class TablePanel;
class Workbench;

/// Joins the table editor to the rest: searches use its rows, and its rows lead back to their kernels.
class TableLink : public QObject {
public:
    TableLink(Workbench& workbench, TablePanel& panel);

    /// The shown runs' choices. Returns whether the table took them, as does the next.
    bool addWinners();
    bool addSelected();

private:
    void tellKernels();
    /// Shows the entry and stage that a key is for.
    bool showKey(const QString& key);
    void remeasure(const QString& key);

    Workbench& m_workbench;
    TablePanel& m_panel;
    std::string m_told;
    QMetaObject::Connection m_awaitingPlan;
};

} // namespace ndtune
