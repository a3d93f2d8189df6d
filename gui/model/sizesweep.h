#pragma once

#include "engine/qt/sweeptimes.h"
#include "gui/model/selection.h"
#include "gui/model/tuning.h"

#include <QObject>
#include <QString>

#include <map>
#include <string>
#include <vector>

namespace ndtune {

/// Tunes the shown kernel at several problem sizes, and finds whether one configuration serves them all.
class SizeSweep : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype maxSizes = 32;

    SizeSweep(Jobs& jobs, Messages& messages, Selection& selection, Tuning& tuning);

    /// For each size setting, its values with commas between them. The lists advance together, and a single value
    /// holds for all.
    void start(const std::map<std::string, QString>& lists);
    /// These are of the shown target and stage.
    bool isRunning() const;
    const SweepTimes* times() const;

signals:
    void changed();
    void finished();

private:
    void timeWinners();
    bool isShown() const;

    Jobs& m_jobs;
    Messages& m_messages;
    Selection& m_selection;
    Tuning& m_tuning;
    TargetPointer m_target;
    QString m_stage;
    std::vector<RunPointer> m_runs;
    std::size_t m_wanted = 0; ///< runs; 0 once they are being timed
    std::map<std::string, std::string> m_lists;
    Job m_job;
};

} // namespace ndtune
