#pragma once

#include "engine/qt/configids.h"
#include "gui/shell/entry.h"

#include <QObject>

#include <set>

class QTimer;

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
    enum class Errand { Show, Remeasure, Retune };
    /// What was asked for a row, until its kernel is ready.
    struct Awaited {
        std::string key;
        EntryPointer entry;
        Errand errand = Errand::Show;
    };

    void tellKernels();
    /// Looks for the rows that are an open problem's at other sizes or variants.
    void matchRows();
    void goToRow(const QString& key, Errand errand);
    void continueErrand();

    Workbench& m_workbench;
    TablePanel& m_panel;
    QTimer* m_matchDelay;
    std::string m_problems; ///< a digest of those that are open
    std::string m_told;     ///< and of what the table knows
    std::set<std::string> m_lookedFor;
    std::map<std::string, ConfigIdMatch> m_matches;
    std::optional<Awaited> m_awaited;
    std::string m_shownKey;
};

} // namespace ndtune
