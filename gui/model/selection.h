#pragma once

#include "gui/model/openwork.h"

#include <QObject>
#include <QString>
#include <QStringList>

#include <optional>
#include <utility>
#include <vector>

namespace ndtune {

/// The one target, run and configuration that every view shows.
class Selection : public QObject {
    Q_OBJECT

public:
    struct Marked {
        TargetPointer target;
        QStringList stages; ///< empty for all
    };

    Selection(OpenWork& work, Messages& messages);

    const TargetPointer& target() const { return m_target; }
    const QString& stage() const { return m_stage; }
    const RunPointer& run() const { return m_run; }
    /// The run that this one is compared with.
    const RunPointer& otherRun() const { return m_other; }
    std::optional<Configuration> configuration() const { return m_run ? m_run->selected() : std::nullopt; }
    /// The shown run, and its target's latest of the other stages.
    std::vector<RunPointer> shownRuns() const;
    /// What Tune and Add act on: all that is marked in the list of work, or else the shown target.
    std::vector<Marked> marked() const;
    /// The latest runs of what is marked.
    std::vector<std::pair<TargetPointer, RunPointer>> markedRuns() const;

    /// Shows the stage's latest run, or else its plan. Null shows nothing.
    void show(const TargetPointer& target, const QString& stage = {});
    /// One of the shown target's. It stays in view until the user chooses another, or changes a setting.
    void showRun(const RunPointer& run);
    void compareWith(const RunPointer& other);
    void select(const Configuration& configuration);
    void mark(std::vector<Marked> marked);

signals:
    /// Another target is shown.
    void targetSwitched();
    /// Another target or run is shown or compared.
    void currentChanged();
    /// That, or anything in the shown target and runs.
    void changed();

private:
    void pickRun();
    void setRuns(const RunPointer& run, const RunPointer& other);
    void usePicture(const QString& path);

    Messages& m_messages;
    TargetPointer m_target;
    QString m_stage;
    RunPointer m_run;
    RunPointer m_other;
    bool m_runWasChosen = false;
    std::vector<Marked> m_marked;
};

} // namespace ndtune
