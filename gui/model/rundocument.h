#pragma once

#include "engine/qt/outputrecord.h"
#include "engine/qt/runindex.h"
#include "engine/qt/versioncomparison.h"
#include "engine/search/observer.h"

#include <QObject>
#include <QString>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ndtune {

/// What is known of a run beside its measurements.
struct RunOrigin {
    QString label;                  ///< "09:41", "by hand", "#2"
    std::optional<QString> machine; ///< the remote that ran it, or empty for this one; absent where unknown
    QString journal;                ///< the file that holds it
    std::string fingerprint;        ///< of its target's files when it was measured; empty where unknown
    /// A plan's estimate: where the driver has every size compiled already, and where each costs what the first did.
    double leastSeconds = 0;
    double mostSeconds = 0;
    QString copy; ///< a file that holds more of it than `journal` does, such as what was measured by hand
};

/// One run: planned, live, finished or reopened, with what the user has marked in it.
class RunDocument : public QObject {
    Q_OBJECT

public:
    enum class State { Planned, Running, Ended };

    RunDocument(RunIndex index, State state, RunOrigin origin);

    const RunIndex& index() const { return m_index; }
    const RunInfo& info() const { return m_index.info(); }
    const std::optional<Result>& result() const { return m_index.run().result; }
    State state() const { return m_state; }
    const RunOrigin& origin() const { return m_origin; }
    const Progress& progress() const { return m_progress; }
    /// Which of its target's searches it is: the stages' names, for display.
    const QString& stage() const { return m_stage; }
    /// Tells it from its target's other runs.
    QString title() const;
    /// "1920×1080 on NVIDIA H100".
    QString sizeAndDevice() const;
    bool isInterrupted() const { return m_state == State::Ended && (!result() || result()->stopped); }
    /// Ended with a winner, or with the baseline confirmed.
    bool hasChoice() const;
    /// What its winner wrote; empty where that is not known.
    const std::vector<OutputRecord>& output() const { return m_output; }
    /// With the version before it, where the kernel was edited.
    const std::optional<VersionComparison>& comparison() const { return m_comparison; }
    /// The edit has changed the output, and the user has not accepted that.
    bool hasChangedOutput() const { return m_comparison && m_comparison->output == VersionComparison::Output::Differs; }

    const std::optional<Configuration>& selected() const { return m_selected; }
    const std::vector<Configuration>& pinned() const { return m_pinned; }

    void add(const std::vector<Measurement>& batch);
    /// With a later state of the same run, before it is shown.
    void replaceIndex(RunIndex index) { m_index = std::move(index); }
    void setProgress(const Progress& progress) { m_progress = progress; }
    /// Without a result, it was cut off.
    void end(const Result* result);
    void setComparison(const std::optional<VersionComparison>& comparison) { m_comparison = comparison; }
    void acceptOutput() { m_comparison->output = VersionComparison::Output::Accepted; }
    void setOutput(std::vector<OutputRecord> output) { m_output = std::move(output); }
    void setCopy(const QString& path) { m_origin.copy = path; }
    void setMachine(const QString& machine) { m_origin.machine = machine; }
    void select(const Configuration& configuration);
    void togglePinned(const Configuration& configuration);
    void chooseBaseline(const std::optional<Configuration>& baseline);

signals:
    void changed();

private:
    void selectWinner();

    RunIndex m_index;
    State m_state;
    RunOrigin m_origin;
    QString m_stage;
    Progress m_progress;
    std::optional<VersionComparison> m_comparison;
    std::vector<OutputRecord> m_output;
    std::optional<Configuration> m_selected;
    std::vector<Configuration> m_pinned;
};

using RunPointer = std::shared_ptr<RunDocument>;

} // namespace ndtune
