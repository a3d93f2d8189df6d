#include "engine/qt/openfile.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/capture/capture.h"
#include "engine/exchange/peerresults.h"
#include "engine/qt/qtext.h"
#include "engine/qt/sourcesnapshot.h"
#include "engine/session/filekind.h"
#include "engine/session/loading.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QIODevice>
#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace ndtune {
namespace {

using Kind = OpenedFile::Kind;

OpenedFile openCapture(const std::string& folder)
{
    if (!isCaptureFolder(folder))
        throw InputError(folder, 0, "this folder holds no capture");
    const Capture capture = readCapture(folder);
    OpenedFile opened{.isCapture = true, .warnings = capture.warnings};
    if (const auto why = capture.whyEmpty())
        opened.warnings.push_back(*why);
    for (const std::string& path : capture.problemPaths()) {
        OpenedFile::Target& target = opened.targets.emplace_back(readTarget({.target = path}));
        for (const CapturedLaunch& launch : capture.launches) {
            if (launch.problemPath == path)
                target.share = target.share.value_or(0) + launch.share;
        }
    }
    for (const CapturedLaunch& launch : capture.launches) {
        if (launch.problemPath.empty())
            opened.warnings.push_back(launch.kernel + " cannot be tuned: " + launch.whyNotReplayed);
    }
    return opened;
}

OpenedFile openRuns(JournalContent content, const std::string& path, bool isJournal)
{
    if (content.runs.empty())
        throw InputError(path, 0, "it holds no run. " + join(content.warnings, " "));
    OpenedFile opened{.kind = Kind::Runs, .isJournal = isJournal, .warnings = std::move(content.warnings)};
    for (JournalledRun& each : content.runs)
        opened.runs.emplace_back(std::move(each.run));
    // A journal's problem may have moved or gone, and the runs are still worth seeing.
    if (const TargetRequest& request = opened.runs.back().info().target; isJournal && !request.target.empty()) {
        opened.targets.push_back({.request = request});
        try {
            opened.targets.back().state = readTargetState(request);
        } catch (const InputError& error) {
            opened.warnings.push_back(std::string("These runs cannot be resumed or measured again: ") + error.what());
        }
    }
    return opened;
}

/// The problem files in the source's folder that build it.
OpenedFile openKernelSource(const std::string& path)
{
    constexpr int maxNeighbours = 500;
    const QFileInfo source(toQt(path));
    OpenedFile opened;
    for (const QFileInfo& file :
         source.dir().entryInfoList({"*.toml"}, QDir::Files, QDir::Name).mid(0, maxNeighbours)) {
        // Reading a problem reads its inputs, so first see whether it names the source at all.
        if (QFile text(file.filePath());
            !text.open(QIODevice::ReadOnly) || !text.read(1 << 20).contains(source.fileName().toUtf8()))
            continue;
        OpenedFile::Target target = readTarget({.target = file.canonicalFilePath().toStdString()});
        if (!target.state || std::ranges::any_of(target.state->summary.stages, [&](const auto& stage) {
                return QFileInfo(toQt(stage.sourcePath)) == source;
            }))
            opened.targets.push_back(std::move(target));
    }
    opened.kind = opened.targets.empty() ? Kind::KernelSource : Kind::Targets;
    return opened;
}

OpenedFile openByKind(const std::string& path)
{
    switch (fileKind(path)) {
    case FileKind::Folder:
        return openCapture(path);
    case FileKind::Problem:
    case FileKind::T1Problem:
    case FileKind::RecordedSpace:
        return {.targets = {readTarget({.target = path})}};
    case FileKind::Journal:
        return openRuns(readJournal(path), path, true);
    case FileKind::PeerResults:
        return openRuns(readPeerResults(path), path, false);
    case FileKind::KernelSource:
        return openKernelSource(path);
    case FileKind::Picture:
        return {.kind = Kind::Picture};
    default:
        return {.kind = Kind::Table};
    }
}

} // namespace

TargetState readTargetState(const TargetRequest& given)
{
    const TargetRequest request = withProblem(given);
    TargetState state{.summary = describeTarget(request), .problem = request.problem};
    // Inputs are left out, because choosing another does not make earlier runs untrue.
    std::string contents = state.problem ? "" : state.summary.stages.at(0).sourceHash;
    for (const auto& [path, text] : state.problem ? sourceTexts(*state.problem) : std::map<std::string, std::string>())
        contents += contentHash(text);
    state.fingerprint = contentHash(contents);
    return state;
}

OpenedFile::Target readTarget(const TargetRequest& request)
{
    OpenedFile::Target target{.request = request};
    try {
        target.state = readTargetState(request);
    } catch (const InputError& error) {
        target.failure = error.what();
    }
    return target;
}

OpenedFile openFile(const std::string& name)
{
    const QFileInfo file(toQt(name));
    if (!file.exists()) {
        const TargetRequest request{.target = name};
        return {.path = name, .targets = {{.request = request, .state = readTargetState(request)}}};
    }
    if (!file.isFile() && !file.isDir())
        throw InputError(name, 0, "this is no ordinary file");
    const std::string path = file.canonicalFilePath().toStdString();
    OpenedFile opened = openByKind(path);
    opened.path = path;
    return opened;
}

std::vector<Diagnostic> findDiagnostics(std::string_view log)
{
    static const QRegularExpression place(R"(^(?:.*?: )??([^:]+?):(\d{1,7})(?::(\d{1,5}))?:? (.+)$)");
    std::vector<Diagnostic> found;
    for (const std::string_view line : splitLines(log)) {
        const auto match = place.match(toQt(line.substr(0, 2000)));
        if (match.hasMatch() && found.size() < 500)
            found.push_back({match.captured(1).trimmed().toStdString(), match.captured(2).toInt(),
                             match.captured(3).toInt(), match.captured(4).toStdString()});
    }
    return found;
}

} // namespace ndtune
