#include "engine/qt/searchedlaunch.h"

#include "engine/qt/qtext.h"
#include "engine/session/export.h"

#include <QFileInfo>

#include <utility>

namespace ndtune {

SearchedLaunch readSearchedLaunch(const std::string& problemPath, const std::string& folder)
{
    const QFileInfo file(toQt(problemPath));
    SearchedLaunch launch{readTarget({.target = file.exists() ? file.canonicalFilePath().toStdString() : problemPath})};
    if (!launch.target.state)
        return launch;
    for (JournalledRun& each : readRuns(folder).runs) {
        RunInfo& info = each.run.info;
        if (QFileInfo(toQt(info.target.target)) != file ||
            info.sourceHash != launch.target.state->summary.stages.at(0).sourceHash)
            continue;
        info.target.problem = launch.target.state->problem;
        launch.runs.emplace_back(std::move(each.run));
    }
    return launch;
}

} // namespace ndtune
