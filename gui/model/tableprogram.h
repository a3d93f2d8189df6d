#pragma once

#include "engine/program/optimizereport.h"
#include "gui/model/rundocument.h"
#include "gui/model/tables.h"

#include <QObject>
#include <QString>

#include <map>
#include <optional>
#include <string>
#include <utility>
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
    /// What the running work is doing now.
    const QString& step() const { return m_step; }

    /// A row's latest retuning. Each part is empty until it is known.
    struct RowRetune {
        RunPointer run;
        QString outcome;
    };
    RowRetune retuneOf(const std::string& key) const;

    /// `{table}` in the command stands for the table that the program is to load.
    void link(const QString& command, const QString& workingFolder);
    /// Saves the sizes with which the program is faster, and shows them against the table as it was.
    void retune(const std::vector<std::string>& keys);
    void retuneCostliest();

signals:
    void changed();

private:
    RunListener listener(const QString& path);
    void showResult(const QString& path, const OptimizeReport& report);
    OnFailure failureReporter(const QString& what);

    Jobs& m_jobs;
    Messages& m_messages;
    Tables& m_tables;
    std::map<std::pair<QString, std::string>, RowRetune> m_retunes; ///< by file and key
    std::optional<Run> m_searching;
    QString m_step;
    Job m_job;
};

} // namespace ndtune
