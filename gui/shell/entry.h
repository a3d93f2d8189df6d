#pragma once

#include "engine/qt/engine.h"
#include "engine/qt/openfile.h"

#include <QStringList>

namespace ndtune {

/// One run in the window: planned, live, finished or reopened.
struct RunRecord {
    enum class State { Planned, Running, Ended };

    RunIndex index;
    State state = State::Planned;
    QString stage; ///< which of its entry's searches it is
    QString title; ///< tells it from the entry's other runs
    Progress progress;
    /// A plan's estimate: where the driver has every size compiled already, and where each costs what the first did.
    double leastSeconds = 0;
    double mostSeconds = 0;
    std::optional<QString> machine; ///< the remote that ran it, or empty for this one; absent where unknown
    QString journal;                ///< where it resumes from
    std::string fingerprint;        ///< of its target's files when it was measured; empty where unknown
    bool unsaved = false;           ///< has measurements that no journal holds
    std::optional<Configuration> selected;
    std::vector<Configuration> pinned;

    const RunInfo& info() const { return index.info(); }
    const std::optional<Result>& result() const { return index.run().result; }
    bool isInterrupted() const { return state == State::Ended && (!result() || result()->stopped); }
    /// Ended with a choice that can go into a table.
    bool hasChoice() const
    {
        return state == State::Ended && !isInterrupted() &&
               (result()->verdict == Verdict::Faster || result()->verdict == Verdict::NoGain);
    }
};
using RunPointer = std::shared_ptr<RunRecord>;

/// The remote's name, or "this machine".
QString machineText(const QString& machine);

/// One thing in the browser: a target with its runs, or a file of runs.
struct Entry {
    enum class Kind { Target, Journal, PeerResults };

    Kind kind = Kind::Target;
    QString group;
    QString name;
    QString source; ///< the id or path that opens it
    TargetRequest request;
    std::optional<TargetState> state;
    QString failure; ///< why it cannot be read, built or launched now
    std::optional<double> share;
    QString machine; ///< where its next search would run
    std::vector<RunPointer> plans;
    std::vector<RunPointer> runs;
    JobId planJob = 0;
    JobId tuneJob = 0;
    unsigned revision = 0; ///< counts changes of its settings and files

    bool isRecorded() const { return state && state->summary.kind == TargetKind::RecordedSpace; }
    bool isProblem() const { return state && !isRecorded(); }
    bool isStale(const RunRecord& run) const
    {
        return state && !run.fingerprint.empty() && run.fingerprint != state->fingerprint;
    }
    /// For a new run's `machine`.
    std::optional<QString> nextMachine() const { return isProblem() ? std::optional(machine) : std::nullopt; }
    /// Two boards can have devices of one name, and their times must not mix.
    bool isFromElsewhere(const RunRecord& run) const { return run.machine && *run.machine != machine; }
    /// The names of its searches, in order.
    QStringList stages() const;
    /// The stage's newest run, or with `currentSettings` only one made with the settings as they are now.
    RunPointer latest(const QString& stage, bool currentSettings = false) const;
    RunPointer plan(const QString& stage) const;
    /// The buffer that takes the user's photo, or nothing.
    std::string pictureBuffer() const;
};
using EntryPointer = std::shared_ptr<Entry>;

} // namespace ndtune
