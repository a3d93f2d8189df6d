#pragma once

#include "gui/model/messages.h"
#include "gui/model/tables.h"

#include <QList>
#include <QWidget>

class QAction;
class QPlainTextEdit;
class QTabBar;

namespace ndtune {

class ProblemList;

/// The problems and the log, below the workspaces. It stays closed until there is something to read.
class MessagePane : public QWidget {
public:
    MessagePane(Messages& messages, Tables& tables);

    ProblemList& problems() const { return *m_problems; }
    /// Each opens its page, or closes the pane where that is open.
    QList<QAction*> toggles() const { return m_toggles; }
    void showLog() { open(1); }

private:
    /// -1 closes the pane.
    void open(int page);

    ProblemList* m_problems;
    QPlainTextEdit* m_log;
    QList<QAction*> m_toggles;
};

} // namespace ndtune
