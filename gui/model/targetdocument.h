#pragma once

#include "engine/qt/jobs.h"
#include "engine/qt/openfile.h"
#include "engine/qt/sweeptimes.h"
#include "gui/model/messages.h"
#include "gui/model/rundocument.h"

#include <QFileSystemWatcher>
#include <QObject>
#include <QString>
#include <QStringList>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// One thing to tune or look at: a problem, a recorded space or a file of runs. It holds the problem as it was last
/// read, and reads it again when a file or a setting changes.
class TargetDocument : public QObject {
    Q_OBJECT

public:
    enum class Kind { Target, Journal, PeerResults };

    struct Origin {
        Kind kind = Kind::Target;
        QString source; ///< the id or path that opens it
        QString name;
        QString capture;             ///< the program that it was captured from, or that capture's folder
        std::optional<double> share; ///< of that program's device time
    };

    TargetDocument(Jobs& jobs, Messages& messages, Origin origin, OpenedFile::Target target);

    const Origin& origin() const { return m_origin; }
    Kind kind() const { return m_origin.kind; }
    const QString& name() const { return m_origin.name; }
    const QString& source() const { return m_origin.source; }
    /// With the problem that was read for it, where there is one.
    const TargetRequest& request() const { return m_request; }
    /// Null where it has never been readable.
    const TargetSummary* summary() const { return m_state ? &m_state->summary : nullptr; }
    std::string fingerprint() const { return m_state ? m_state->fingerprint : ""; }
    /// Why it cannot be read, built or launched now.
    const QString& failure() const { return m_failure; }
    /// Counts changes of its settings and files.
    unsigned revision() const { return m_revision; }
    bool isLoading() const { return m_loading.isPending(); }
    bool isRecorded() const { return m_state && m_state->summary.kind == TargetKind::RecordedSpace; }
    bool isProblem() const { return m_state && !isRecorded(); }
    /// A problem that was opened as such, and whose settings can change.
    bool isEditable() const { return isProblem() && kind() == Kind::Target; }
    /// Whether a search would choose values of parameters.
    bool searchesParameters() const;
    /// Whether the file holds a buffer's content or its expected output.
    bool isData(const std::string& file) const;
    /// The buffer that takes the user's photo, or nothing.
    std::string pictureBuffer() const;

    const std::vector<RunPointer>& plans() const { return m_plans; }
    const std::vector<RunPointer>& runs() const { return m_runs; }
    /// The names of its searches, in order.
    QStringList stages() const;
    RunPointer plan(const QString& stage) const;
    /// The stage's newest run with the present settings and device.
    RunPointer latest(const QString& stage) const;
    bool isStale(const RunDocument& run) const;
    /// Two boards can have devices of one name, and their times must not mix.
    bool isFromElsewhere(const RunDocument& run) const;
    /// The stage's last sweep over problem sizes, unless the source has changed since; or null.
    const SweepTimes* sweep(const QString& stage) const;
    const std::vector<SweepTimes>& sweeps() const { return m_sweeps; }
    /// The origin of a run that starts now.
    RunOrigin nextOrigin(const QString& label) const;
    /// Counts the different sources that its runs were made with, from 1.
    int versionOf(const RunDocument& run) const;

    /// "harris / score, version 2, 1920×1080 on NVIDIA H100". `run` may be null.
    QString subject(const RunDocument* run) const;

    /// An empty value or file restores the problem's own.
    void changeSetting(const std::string& name, const std::string& value);
    void changeInput(const std::string& buffer, const QString& file);
    void changeRequest(const TargetRequest& request);
    /// Reads its files again.
    void reload();
    /// Calls `then` at once, or when the reload in progress has ended.
    void whenLoaded(const std::function<void()>& then);
    /// From now on, a change to one of its files reloads it.
    void watchFiles();
    void setCapture(const QString& folder, std::optional<double> share);
    /// Where its next search runs.
    void setMachine(const QString& machine) { m_machine = machine; }
    void setFailure(const QString& failure);
    void setPlans(std::vector<RunPointer> plans);
    /// Whatever they were made from has changed.
    void dropPlans();
    void addRun(const RunPointer& run);
    void removeRun(const RunPointer& run);
    /// Writes the run to a file of its own, from which the next start brings it back.
    void keepCopyOf(const RunPointer& run);
    /// In place of its stage's last one.
    void addSweep(SweepTimes sweep);
    /// Drops its runs and sweeps.
    void clear();
    void notifyChanged() { emit changed(); }

signals:
    void changed();
    void plansDropped();
    void planned();
    void runAdded(const ndtune::RunPointer& run);
    void runRemoved(const ndtune::RunPointer& run);

private:
    void takeState(TargetState state);

    Jobs& m_jobs;
    Messages& m_messages;
    Origin m_origin;
    TargetRequest m_request;
    std::optional<TargetState> m_state;
    QString m_failure;
    QString m_machine;
    unsigned m_revision = 0;
    std::vector<RunPointer> m_plans;
    std::vector<RunPointer> m_runs;
    std::vector<SweepTimes> m_sweeps;
    QFileSystemWatcher* m_watcher = nullptr;
    Job m_loading;
    std::vector<std::function<void()>> m_waiting;
};

using TargetPointer = std::shared_ptr<TargetDocument>;

} // namespace ndtune
