#include "gui/shell/newlaunches.h"

#include "engine/qt/qtext.h"
#include "engine/table/tablefile.h"
#include "gui/shell/workbench.h"

#include <QFileInfo>

namespace ndtune {
namespace {

void saveRows(Workbench& workbench, const QString& tablePath, const std::vector<Row>& rows)
{
    if (rows.empty())
        return;
    workbench.engine().onFiles([file = tablePath.toStdString(), rows] { return putRows(file, rows); },
                               [&workbench, tablePath](const std::string& summary) {
                                   emit workbench.noticed(Notice::Note, toQt(summary));
                                   emit workbench.tableRequested(tablePath);
                               },
                               workbench.reporter("The new rows were not saved"));
}

void queueSearches(Workbench& workbench, const Capture& capture, const QString& tablePath,
                   const std::shared_ptr<const Table>& table)
{
    for (const CapturedLaunch& launch : capture.launches) {
        const auto& entries = workbench.entries();
        const auto entry =
            std::ranges::find(entries, QFileInfo(toQt(launch.problemPath)).canonicalFilePath(),
                              [](const EntryPointer& each) { return QFileInfo(each->source).canonicalFilePath(); });
        if (!isNewLaunch(launch) || entry == entries.end())
            continue;
        const auto& chosen = workbench.device();
        const std::string& name = chosen ? chosen->name : workbench.engine().device().device;
        if (!workbench.remote().command.isEmpty() || name != launch.device)
            workbench.useDevice({}, toQt(launch.device));
        workbench.tune(*entry, {.table = table, .then = [&workbench, tablePath](const std::vector<Row>& rows) {
                                    saveRows(workbench, tablePath, rows);
                                }});
    }
}

} // namespace

bool isNewLaunch(const CapturedLaunch& launch)
{
    return launch.use == RowUse::Missed && !launch.problemPath.empty();
}

void tuneNewLaunches(Workbench& workbench, const Capture& capture, const QString& folder, const QString& tablePath)
{
    const auto begin = [&workbench, capture, folder, tablePath](const std::shared_ptr<const Table>& table) {
        const auto queue = [&workbench, capture, tablePath, table] {
            queueSearches(workbench, capture, tablePath, table);
        };
        // With nothing left to save, each search is queued at once, for the device that is chosen at that moment.
        workbench.open(folder, [&workbench, queue] { workbench.commitEdits(queue); });
    };
    workbench.engine().onFiles(
        [file = tablePath.toStdString()] { return std::make_shared<const Table>(readTableOrNew(file)); }, begin,
        workbench.reporter("The new launches were not tuned"));
}

} // namespace ndtune
