#include "engine/qt/savedwork.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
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

QJsonObject textsToJson(const std::map<std::string, std::string>& texts)
{
    QJsonObject object;
    for (const auto& [name, text] : texts)
        object[toQt(name)] = toQt(text);
    return object;
}

std::map<std::string, std::string> textsFromJson(const QJsonObject& object)
{
    std::map<std::string, std::string> texts;
    for (auto each = object.begin(); each != object.end(); ++each)
        texts[each.key().toStdString()] = each->toString().toStdString();
    return texts;
}

QJsonObject configurationToSaved(const Configuration& configuration)
{
    std::map<std::string, std::string> parameters;
    for (const auto& [name, value] : configuration.parameters)
        parameters[name] = toString(value);
    const auto& lws = configuration.lws;
    return {{"lws", QJsonArray{qint64(lws[0]), qint64(lws[1]), qint64(lws[2])}},
            {"wbsm", configuration.wbsm},
            {"parameters", textsToJson(parameters)}};
}

Configuration configurationFromSaved(const QJsonValue& json)
{
    Configuration configuration{.wbsm = json["wbsm"].toInt()};
    for (int axis = 0; axis < 3; ++axis)
        configuration.lws[static_cast<std::size_t>(axis)] = static_cast<std::uint64_t>(json["lws"][axis].toInteger());
    for (const auto& [name, text] : textsFromJson(json["parameters"].toObject()))
        configuration.parameters[name] = parseValue(text);
    return configuration;
}

const QStringList outputNames{"same", "differs", "unknown", "accepted"};

QJsonValue comparisonToSaved(const std::optional<VersionComparison>& comparison)
{
    if (!comparison || comparison->output == VersionComparison::Output::Pending)
        return {};
    return QJsonObject{{"version", comparison->version},
                       {"output", outputNames[static_cast<int>(comparison->output)]},
                       {"detail", comparison->outputDetail},
                       {"earlier_ms", comparison->earlierMs},
                       {"later_ms", comparison->laterMs},
                       {"speedup", comparison->speedup},
                       {"interval", QJsonArray{comparison->speedupInterval[0], comparison->speedupInterval[1]}}};
}

std::optional<VersionComparison> comparisonFromSaved(const QJsonValue& json)
{
    const qsizetype output = outputNames.indexOf(json["output"].toString());
    if (output < 0)
        return std::nullopt;
    return VersionComparison{json["version"].toInt(),
                             static_cast<VersionComparison::Output>(output),
                             json["detail"].toString(),
                             json["earlier_ms"].toDouble(),
                             json["later_ms"].toDouble(),
                             json["speedup"].toDouble(),
                             {json["interval"][0].toDouble(), json["interval"][1].toDouble()}};
}

QJsonObject savedRunToJson(const SavedWork::Run& run)
{
    QJsonArray pinned;
    for (const Configuration& configuration : run.pinned)
        pinned << configurationToSaved(configuration);
    return {{"journal", run.journal},
            {"key", toQt(run.key)},
            {"label", run.label},
            {"machine", run.machine ? QJsonValue(*run.machine) : QJsonValue()},
            {"fingerprint", toQt(run.fingerprint)},
            {"selected", run.selected ? QJsonValue(configurationToSaved(*run.selected)) : QJsonValue()},
            {"pinned", pinned},
            {"comparison", comparisonToSaved(run.comparison)},
            {"shown", run.isShown}};
}

SavedWork::Run savedRunFromJson(const QJsonValue& json)
{
    SavedWork::Run run{.journal = json["journal"].toString(),
                       .key = json["key"].toString().toStdString(),
                       .label = json["label"].toString(),
                       .fingerprint = json["fingerprint"].toString().toStdString(),
                       .isShown = json["shown"].toBool(),
                       .comparison = comparisonFromSaved(json["comparison"])};
    if (json["machine"].isString())
        run.machine = json["machine"].toString();
    if (json["selected"].isObject())
        run.selected = configurationFromSaved(json["selected"]);
    for (const QJsonValue pinned : json["pinned"].toArray())
        run.pinned.push_back(configurationFromSaved(pinned));
    return run;
}

SavedWork::Target savedTargetFromJson(const QJsonValue& json)
{
    SavedWork::Target target{.source = json["source"].toString(),
                             .request = {json["source"].toString().toStdString(),
                                         textsFromJson(json["settings"].toObject()),
                                         textsFromJson(json["inputs"].toObject())},
                             .isFileOfRuns = json["file_of_runs"].toBool(),
                             .capture = json["capture"].toString()};
    if (json["share"].isDouble())
        target.share = json["share"].toDouble();
    if (json["shown_stage"].isString())
        target.shownStage = json["shown_stage"].toString();
    for (const QJsonValue run : json["runs"].toArray())
        target.runs.push_back(savedRunFromJson(run));
    return target;
}

std::string snapshotPath(const QString& folder, const std::string& fingerprint)
{
    return folder.toStdString() + "/" + fingerprint + ".source";
}

std::optional<RunIndex> readSavedRun(const QString& folder, const SavedWork::Run& saved,
                                     std::map<QString, JournalContent>& journals)
{
    if (saved.journal.isEmpty())
        return std::nullopt;
    if (!journals.contains(saved.journal))
        journals[saved.journal] = readJournal(saved.journal.toStdString());
    const auto& runs = journals[saved.journal].runs;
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
        return target;
    }
    target.opened = {.path = target.saved.capture.toStdString(),
                     .targets = {readTarget(target.saved.request)},
                     .isCapture = !target.saved.capture.isEmpty()};
    target.opened.targets[0].share = target.saved.share;
    std::map<QString, JournalContent> journals;
    for (const SavedWork::Run& run : target.saved.runs) {
        try {
            target.runs.push_back(readSavedRun(folder, run, journals));
        } catch (const InputError& error) {
            target.runs.emplace_back();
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
        QJsonArray runs;
        for (const SavedWork::Run& run : target.runs) {
            runs << savedRunToJson(run);
            if (const std::string path = snapshotPath(folder, run.fingerprint);
                run.problem && !run.journal.isEmpty() && !QFileInfo::exists(toQt(path)))
                writeSourceSnapshot(path, *run.problem);
        }
        targets << QJsonObject{{"source", target.source},
                               {"settings", textsToJson(target.request.settings)},
                               {"inputs", textsToJson(target.request.inputs)},
                               {"file_of_runs", target.isFileOfRuns},
                               {"capture", target.capture},
                               {"share", target.share ? QJsonValue(*target.share) : QJsonValue()},
                               {"shown_stage", target.shownStage ? QJsonValue(*target.shownStage) : QJsonValue()},
                               {"runs", runs}};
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
                needed.insert({QFileInfo(run.journal).fileName(), toQt(run.fingerprint + ".source")});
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
