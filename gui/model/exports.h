#pragma once

#include "gui/model/selection.h"
#include "gui/model/tuning.h"

#include <QByteArray>
#include <QObject>
#include <QString>

#include <functional>
#include <string>
#include <vector>

namespace ndtune {

/// Writes runs, reports and plots to files, and says how it went.
class Exports : public QObject {
public:
    Exports(Jobs& jobs, Messages& messages, OpenWork& work) : m_jobs(jobs), m_messages(messages), m_work(work) {}

    /// As a journal.
    void saveRuns(const QString& path, const std::vector<RunPointer>& runs);
    /// `format` is one of exportFormats(). `then` gets the first file.
    void exportRuns(const std::string& format, const QString& path, const std::vector<RunPointer>& runs,
                    const std::function<void(const QString&)>& then = {});
    /// `content` is called on a worker.
    void saveFile(const QString& path, const std::function<QByteArray()>& content);
    void saveText(const QString& path, const QString& text);

private:
    Jobs& m_jobs;
    Messages& m_messages;
    OpenWork& m_work;
};

/// The `ndtune tune` command that makes the same search.
QString tuneCommand(const TargetDocument& target, const TuneOptions& options, const Devices& devices,
                    const QString& tablePath);

} // namespace ndtune
