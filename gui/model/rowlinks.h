#pragma once

#include "engine/qt/configids.h"
#include "gui/model/measuring.h"

#include <QObject>
#include <QString>
#include <QTimer>

#include <map>
#include <optional>
#include <set>
#include <string>

namespace ndtune {

/// Leads from a table's rows to the kernels that they are for.
class RowLinks : public QObject {
    Q_OBJECT

public:
    enum class RowAction { Show, Remeasure, Retune };

    RowLinks(Jobs& jobs, Messages& messages, OpenWork& work, Selection& selection, Tables& tables, Tuning& tuning,
             Measuring& measuring);

    /// Shows the row's kernel at the row's size, and acts once that is planned.
    void goToRow(const QString& key, RowAction action);
    /// The newest run for that key among the open work, or null.
    RunPointer runOf(const std::string& key) const;

signals:
    void kernelShown();

private:
    /// What was asked for a row, until its kernel is ready.
    struct Pending {
        std::string key;
        TargetPointer target;
        RowAction action = RowAction::Show;
    };

    void updateKnownKernels();
    /// Looks for the rows that are a known problem's at other sizes or variants.
    void matchRows();
    void continuePending();

    Jobs& m_jobs;
    Messages& m_messages;
    OpenWork& m_work;
    Selection& m_selection;
    Tables& m_tables;
    Tuning& m_tuning;
    Measuring& m_measuring;
    QTimer m_matchDelay;
    std::string m_problemsDigest;
    std::string m_kernelsDigest;
    std::set<std::string> m_lookedFor;
    std::map<std::string, ConfigIdMatch> m_matches;
    std::optional<Pending> m_pending;
};

} // namespace ndtune
