#include "engine/qt/openfile.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/capture/capture.h"
#include "engine/exchange/peerresults.h"
#include "engine/qt/qtext.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>

namespace ndtune {
namespace {

using Kind = OpenedFile::Kind;

OpenedFile::Target readTarget(const std::string& name)
{
    OpenedFile::Target target{.request = {.target = name}};
    try {
        target.state = readTargetState(target.request);
    } catch (const InputError& error) {
        target.failure = error.what();
    }
    return target;
}

OpenedFile openCapture(const std::string& folder)
{
    if (!isCaptureFolder(folder))
        throw InputError(folder, 0, "this folder holds no capture");
    const Capture capture = readCapture(folder);
    OpenedFile opened{.isCapture = true, .warnings = capture.warnings};
    if (const auto why = capture.whyEmpty())
        opened.warnings.push_back(*why);
    for (const std::string& path : capture.problemPaths()) {
        OpenedFile::Target& target = opened.targets.emplace_back(readTarget(path));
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

} // namespace

TargetState readTargetState(const TargetRequest& request)
{
    TargetState state{.summary = describeTarget(request)};
    std::string contents;
    for (const std::string& file : state.summary.files) {
        // Inputs can be huge, and choosing another does not make earlier runs untrue.
        bool isInput = false;
        for (const auto& buffer : state.summary.buffers)
            isInput = isInput || buffer.file == file;
        if (const QFileInfo info(toQt(file)); !isInput && info.isFile() && info.size() < 32 << 20)
            contents += contentHash(readFile(file, 64 << 20));
    }
    state.fingerprint = contentHash(contents);
    return state;
}

OpenedFile openFile(const std::string& name)
{
    const QFileInfo file(toQt(name));
    const QString suffix = file.suffix().toLower();
    if (file.isDir())
        return openCapture(name);
    if (!file.exists()) {
        const TargetRequest request{.target = name};
        return {.targets = {{.request = request, .state = readTargetState(request)}}};
    }
    if (!file.isFile())
        throw InputError(name, 0, "this is no ordinary file");
    if (suffix == "cl")
        return {.kind = Kind::KernelSource};
    if (suffix == "png" || suffix == "jpg" || suffix == "jpeg")
        return {.kind = Kind::Picture};
    if (suffix == "toml")
        return {.targets = {readTarget(name)}};

    QFile stream(file.filePath());
    if (!stream.open(QIODevice::ReadOnly))
        throw InputError(name, 0, stream.errorString().toStdString());
    // Without its zero bytes, UTF-16 shows the same words.
    const QByteArray head = stream.read(1 << 16).replace('\0', "");
    const QByteArray firstLine = head.left(head.indexOf('\n') < 0 ? 200 : head.indexOf('\n'));
    if (suffix == "jsonl" || suffix == "journal" || (firstLine.contains('{') && firstLine.left(80).contains("journal")))
        return openRuns(readJournal(name), name, true);
    if (isPeerResults(name))
        return openRuns(readPeerResults(name), name, false);
    if (head.contains("\"ConfigurationSpace\"") || (!firstLine.contains('{') && head.toLower().contains("times_ms")))
        return {.targets = {readTarget(name)}};
    return {.kind = Kind::Table};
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
