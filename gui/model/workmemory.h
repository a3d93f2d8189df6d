#pragma once

#include "gui/model/selection.h"

#include <QObject>
#include <QTimer>

namespace ndtune {

/// Keeps the open work, with its runs and the selection, in the user's data folder, and brings it back at the start.
/// Runs are read from their journals. Each version of a problem's files is kept once, beside them.
class WorkMemory : public QObject {
    Q_OBJECT

public:
    WorkMemory(Jobs& jobs, Messages& messages, OpenWork& work, Selection& selection);
    /// Saves what has changed since the last save.
    ~WorkMemory() override;

    /// Call it once. Nothing is saved before it has finished.
    void restore();

signals:
    void restored();

private:
    void save();

    Jobs& m_jobs;
    Messages& m_messages;
    OpenWork& m_work;
    Selection& m_selection;
    bool m_restored = false;
    QTimer m_delay;
};

} // namespace ndtune
