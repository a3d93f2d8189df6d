#pragma once

#include "engine/base/stopwatch.h"
#include "engine/program/optimizeobserver.h"
#include "gui/model/openwork.h"
#include "gui/model/tables.h"

#include <QObject>
#include <QString>
#include <QTimer>

#include <functional>
#include <memory>
#include <optional>

namespace ndtune {

/// The user's program and what `optimize` finds for it. The request and the last result outlast a restart.
class ProgramTuning : public QObject {
    Q_OBJECT

public:
    struct Request {
        QString command;              ///< as a shell would split it
        QString workingFolder;        ///< empty for this process's
        QString table = "tuned.json"; ///< from the working folder
        QString checkFiles;           ///< split like the command
        int maxSeconds = 0;           ///< 0 leaves it to the engine
        bool rewrites = true;
    };

    ProgramTuning(Jobs& jobs, Messages& messages, Settings& settings, OpenWork& work, Tables& tables);

    const Request& request() const { return m_request; }
    bool isRunning() const { return m_job.isPending(); }
    /// Absent until the program has been profiled. It grows while the work runs.
    const std::optional<OptimizeReport>& report() const { return m_report; }
    const std::optional<OptimizeProgress>& progress() const { return m_progress; }
    /// Why the last start gave no report; or empty.
    const QString& failure() const { return m_failure; }

    /// After a stop, the same request resumes.
    void start(const Request& request);
    void stop() { m_job.stop(); }
    /// Brings back the result of the remembered request, where its folder still holds one.
    void restore();

    /// Opens a kernel's captured launch in the Kernel workspace, with its searches, or says why it has none.
    void openKernel(std::size_t kernel);
    void openTable();
    /// As a web page, with the searches that the result's folder holds. `then` gets the path.
    void saveReport(const QString& path, const std::function<void(const QString&)>& then);

signals:
    void changed();
    /// More of the program's standard output and error.
    void printed(const QString& text);
    void started();

private:
    class Feed;

    QString tablePath() const;
    /// Beside the table. It holds the captured launches and the journals.
    QString resultFolder() const;
    void readFeed();

    Jobs& m_jobs;
    Messages& m_messages;
    Settings& m_settings;
    OpenWork& m_work;
    Tables& m_tables;
    Request m_request;
    std::optional<OptimizeReport> m_report;
    std::optional<OptimizeProgress> m_progress;
    QString m_failure;
    std::shared_ptr<Feed> m_feed;
    QTimer m_poll;
    Stopwatch m_sinceRead;
    Job m_job;
    Job m_restoring;
};

} // namespace ndtune
