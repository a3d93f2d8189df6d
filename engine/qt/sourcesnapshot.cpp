#include "engine/qt/sourcesnapshot.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/problem/problem.h"
#include "engine/session/loading.h"

#include <QByteArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ndtune {

namespace {

constexpr std::size_t maxSourceBytes = 4 << 20;

} // namespace

std::map<std::string, std::string> sourceTexts(const Problem& problem)
{
    std::map<std::string, std::string> texts;
    for (const auto& [path, file] : problem.files.files()) {
        if (file.bytes && file.bytes->size() <= maxSourceBytes && file.bytes->find('\0') == std::string::npos)
            texts[path] = *file.bytes;
    }
    for (const MemorySpec& memory : problem.memory)
        texts.erase(memory.file.path);
    return texts;
}

void writeSourceSnapshot(const std::string& path, const Problem& problem)
{
    // Latin-1 carries any bytes unchanged, and the hashes depend on each of them.
    QJsonObject files;
    for (const auto& [name, text] : sourceTexts(problem))
        files[QString::fromStdString(name)] = QString::fromLatin1(text.data(), static_cast<qsizetype>(text.size()));
    const QJsonObject snapshot{{"problem", QString::fromStdString(problem.path)}, {"files", files}};
    replaceFile(path, QJsonDocument(snapshot).toJson().toStdString());
}

std::shared_ptr<const Problem> readSourceSnapshot(const std::string& path, const TargetRequest& request)
{
    try {
        const auto snapshot = QJsonDocument::fromJson(QByteArray::fromStdString(readFile(path, 64 * maxSourceBytes)));
        const QJsonObject texts = snapshot["files"].toObject();
        FileStore files;
        for (auto text = texts.begin(); text != texts.end(); ++text)
            files.add(text.key().toStdString(), text->toString().toLatin1().toStdString());
        return std::make_shared<const Problem>(loadProblem(
            {snapshot["problem"].toString().toStdString(), request.settings, request.inputs}, std::move(files)));
    } catch (const InputError&) {
        return nullptr;
    }
}

} // namespace ndtune
