#include "engine/qt/savedwork.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/qt/savedworkjson.h"
#include "engine/qt/sourcesnapshot.h"
#include "engine/search/journal.h"

#include <QByteArray>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QJsonValue>

#include <map>
#include <set>

namespace ndtune {

namespace {

constexpr int savedWorkVersion = 1;
constexpr std::uint64_t maxSavedWorkBytes = 64 << 20;
/// Beside those of the open work.
constexpr int keptJournals = 100;

std::string snapshotPath(const QString& folder, const std::string& fingerprint)
{
    return folder.toStdString() + "/" + fingerprint + ".source";
}

std::optional<RunIndex> readSavedRun(const QString& folder, const SavedWork::Run& saved,
                                     std::map<QString, JournalContent>& journals)
{
    const QString& path = saved.copy.isEmpty() ? saved.journal : saved.copy;
    if (path.isEmpty())
        return std::nullopt;
    if (!journals.contains(path))
        journals[path] = readJournal(path.toStdString());
    const auto& runs = journals[path].runs;
    const auto found = std::find_if(runs.rbegin(), runs.rend(),
                                    [&](const JournalledRun& each) { return each.run.info.key == saved.key; });
    if (found == runs.rend())
        return std::nullopt;
    RunIndex index(found->run);
    index.setProblem(readSourceSnapshot(snapshotPath(folder, saved.fingerprint), index.info().target));
    return index;
}

RestoredWork::Target restoreTarget(const QString& folder, SavedWork::Target saved, QStringList& warnings)
{
    RestoredWork::Target target{.saved = std::move(saved)};
    if (target.saved.isFileOfRuns) {
        target.opened = openFile(target.saved.source.toStdString());
        if (target.opened.kind != OpenedFile::Kind::Runs)
            throw InputError(target.saved.source.toStdString(), 0, "it no longer holds runs");
    } else {
        target.opened = {.path = target.saved.capture.toStdString(),
                         .targets = {readTarget(target.saved.request)},
                         .isCapture = !target.saved.capture.isEmpty()};
        target.opened.targets[0].share = target.saved.share;
    }
    std::map<QString, JournalContent> journals;
    for (const SavedWork::Run& run : target.saved.runs) {
        try {
            // A file of runs has given its own already.
            const bool isRead = run.copy.isEmpty() && target.runs.size() < target.opened.runs.size();
            target.runs.emplace_back();
            if (!isRead)
                target.runs.back() = readSavedRun(folder, run, journals);
        } catch (const InputError& error) {
            warnings << toQt(error.what());
        }
    }
    return target;
}

void removeOldFiles(const QString& folder, const std::set<QString>& needed)
{
    for (const char* pattern : {"*.jsonl", "*.source"}) {
        for (const QFileInfo& old : QDir(folder).entryInfoList({pattern}, QDir::Files, QDir::Time).mid(keptJournals)) {
            if (!needed.contains(old.fileName()))
                QFile::remove(old.filePath());
        }
    }
}

} // namespace

void writeSavedWork(const QString& folder, const SavedWork& work)
{
    QDir().mkpath(folder);
    QJsonArray targets;
    for (const SavedWork::Target& target : work.targets) {
        for (const SavedWork::Run& run : target.runs) {
            if (const std::string path = snapshotPath(folder, run.fingerprint);
                run.problem && !QFileInfo::exists(toQt(path)))
                writeSourceSnapshot(path, *run.problem);
        }
        targets << savedTargetToJson(target);
    }
    replaceFile(folder.toStdString() + "/work.json",
                QJsonDocument(QJsonObject{{"version", savedWorkVersion}, {"targets", targets}}).toJson().toStdString());
}

RestoredWork readSavedWork(const QString& folder)
{
    RestoredWork work;
    std::set<QString> needed;
    if (const std::string path = folder.toStdString() + "/work.json"; QFileInfo::exists(toQt(path))) {
        const QJsonDocument json =
            QJsonDocument::fromJson(QByteArray::fromStdString(readText(path, maxSavedWorkBytes)));
        if (json["version"].toInt() > savedWorkVersion)
            throw InputError(path, 0, "was written by a newer NDTune");
        if (!json["targets"].isArray())
            work.warnings << toQt(path) + " is damaged. File ▸ Open Recent ▸ Earlier Runs has the runs.";
        for (const QJsonValue each : json["targets"].toArray()) {
            const SavedWork::Target saved = savedTargetFromJson(each);
            for (const SavedWork::Run& run : saved.runs)
                needed.insert({QFileInfo(run.journal).fileName(), QFileInfo(run.copy).fileName(),
                               toQt(run.fingerprint + ".source")});
            try {
                work.targets.push_back(restoreTarget(folder, saved, work.warnings));
            } catch (const InputError& error) {
                work.warnings << toQt(error.what());
            }
        }
    }
    removeOldFiles(folder, needed);
    return work;
}

} // namespace ndtune
