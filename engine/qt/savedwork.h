#pragma once

#include "engine/qt/openfile.h"
#include "engine/qt/outputrecord.h"
#include "engine/qt/sweeptimes.h"
#include "engine/qt/versioncomparison.h"

#include <QString>
#include <QStringList>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ndtune {

/// The window's open work, as it is kept between sessions.
struct SavedWork {
    struct Run {
        QString journal; ///< empty for a run that was no search
        std::string key;
        QString label;
        std::optional<QString> machine;
        std::string fingerprint;
        std::optional<Configuration> selected;
        std::vector<Configuration> pinned;
        bool isShown = false;
        std::shared_ptr<const Problem> problem; ///< as it was for this run; its text files are kept
        std::optional<VersionComparison> comparison;
        QString copy; ///< read in place of the journal
        std::vector<OutputRecord> output;
    };
    struct Target {
        QString source;
        TargetRequest request;
        bool isFileOfRuns = false;
        QString capture;
        std::optional<double> share;
        std::optional<QString> shownStage; ///< present for the target that is shown
        std::vector<Run> runs;
        std::vector<SweepTimes> sweeps;
    };

    std::vector<Target> targets;
};

struct RestoredWork {
    struct Target {
        SavedWork::Target saved;
        OpenedFile opened;
        /// One for each of `saved.runs`; absent where it is lost, or is in `opened`.
        std::vector<std::optional<RunIndex>> runs;
    };

    std::vector<Target> targets;
    QStringList warnings; ///< what could not be read
};

/// Throws Error.
void writeSavedWork(const QString& folder, const SavedWork& work);
/// Reads every target and journal too, and clears out old journals that no open work needs. Throws InputError for the
/// file of a newer version.
RestoredWork readSavedWork(const QString& folder);

} // namespace ndtune
