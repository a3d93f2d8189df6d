#pragma once

#include "gui/model/rundocument.h"
#include "gui/model/tables.h"

#include <QObject>
#include <QString>

#include <string>
#include <vector>

namespace ndtune {

/// Links the current table's rows to the launches of the program that loads it, and retunes rows in that program.
class TableProgram : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t costliestRows = 10;

    TableProgram(Jobs& jobs, Messages& messages, Tables& tables) : m_jobs(jobs), m_messages(messages), m_tables(tables)
    {
    }

    // Each is empty where nothing is in the way.
    QString whyNotLinkable() const;
    QString whyNotRetunable() const;
    QString whyNotRetunable(const std::string& key) const;
    bool isRunning() const { return m_job.isPending(); }
    /// The search that retuned the row, or null.
    RunPointer runOf(const std::string& key) const;

    /// `{table}` in the command stands for the table that the program is to load.
    void link(const QString& command, const QString& workingFolder);
    /// Saves the sizes with which the program is faster, and shows them against the table as it was.
    void retune(const std::vector<std::string>& keys);
    void retuneCostliest();

signals:
    void changed();

private:
    RunListener listener();
    OnFailure failureReporter(const QString& what);

    Jobs& m_jobs;
    Messages& m_messages;
    Tables& m_tables;
    std::vector<RunPointer> m_runs;
    Job m_job;
};

} // namespace ndtune
