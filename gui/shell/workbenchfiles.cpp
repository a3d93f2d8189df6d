#include "gui/shell/workbench.h"

#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/search/journal.h"
#include "engine/session/export.h"

#include <QDir>
#include <QFileSystemWatcher>
#include <QSettings>
#include <QStandardPaths>

namespace ndtune {
namespace {

constexpr int recentCount = 12;
constexpr int keptJournals = 100;
const char* const myFiles = "My files";

QString samplesFolder()
{
    return QDir(toQt(installedPath("share/ndtune/resources/samples"))).canonicalPath();
}

/// The built-in kernels, then the samples. It also clears out the oldest of the window's own journals.
std::vector<OpenedFile::Target> readLibrary()
{
    const QFileInfoList journals = QDir(Workbench::journalFolder()).entryInfoList({"*.jsonl"}, QDir::Files, QDir::Time);
    for (const QFileInfo& old : journals.mid(keptJournals))
        QFile::remove(old.filePath());

    std::vector<std::string> names;
    for (const TargetSummary& kernel : builtinKernels())
        names.push_back(kernel.id);
    for (const QFileInfo& sample : QDir(samplesFolder()).entryInfoList({"*.csv"}, QDir::Files, QDir::Name))
        names.push_back(sample.filePath().toStdString());
    std::vector<OpenedFile::Target> targets;
    for (const std::string& name : names)
        targets.push_back({.request = {.target = name}, .state = readTargetState({.target = name})});
    return targets;
}

/// For the worker's thread, which must not see a run that still grows.
std::vector<Run> copiesOf(const std::vector<RunPointer>& records)
{
    std::vector<Run> copies;
    for (const RunPointer& record : records)
        copies.push_back(record->index.run());
    return copies;
}

std::vector<const Run*> addressesOf(const std::vector<Run>& runs)
{
    std::vector<const Run*> addresses;
    for (const Run& run : runs)
        addresses.push_back(&run);
    return addresses;
}

} // namespace

QString Workbench::journalFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/ndtune/runs";
}

QStringList Workbench::recentFiles() const
{
    return QSettings().value("recentFiles").toStringList();
}

void Workbench::remember(const QString& path)
{
    QStringList files = recentFiles();
    files.removeAll(path);
    files.prepend(path);
    QSettings().setValue("recentFiles", files.mid(0, recentCount));
}

void Workbench::listLibrary()
{
    m_engine->onFiles(
        readLibrary,
        [this](std::vector<OpenedFile::Target> targets) {
            for (OpenedFile::Target& target : targets)
                addTarget(std::move(target), {});
            emit entriesChanged();
        },
        reporter("The built-in kernels cannot be listed"));
}

EntryPointer Workbench::addTarget(OpenedFile::Target target, const QString& group)
{
    const QString source = toQt(target.request.target);
    const auto known = std::ranges::find(m_entries, source, &Entry::source);
    if (known != m_entries.end()) {
        (*known)->share = target.share;
        return *known;
    }
    const QFileInfo file(source);
    auto entry = std::make_shared<Entry>(Entry{.group = group,
                                               .name = file.isAbsolute() ? file.completeBaseName() : source,
                                               .source = source,
                                               .request = std::move(target.request),
                                               .state = std::move(target.state),
                                               .failure = toQt(target.failure),
                                               .share = target.share,
                                               .machine = m_remote.name});
    // A captured problem's file name is long, and says less than this.
    if (entry->share && entry->state && !entry->state->summary.stages.empty())
        entry->name =
            toQt(entry->state->summary.stages[0].kernel) + " " + extentText(entry->state->summary.stages[0].gws);
    if (group.isEmpty())
        entry->group = !file.isAbsolute()               ? "Built-in kernels"
                       : file.path() == samplesFolder() ? "Recorded on an H100"
                                                        : myFiles;
    return m_entries.emplace_back(std::move(entry));
}

void Workbench::addRuns(OpenedFile opened, const QString& path)
{
    auto entry =
        std::make_shared<Entry>(Entry{.kind = opened.isJournal ? Entry::Kind::Journal : Entry::Kind::PeerResults,
                                      .group = myFiles,
                                      .name = QFileInfo(path).fileName(),
                                      .source = path,
                                      .machine = m_remote.name});
    if (!opened.targets.empty()) {
        entry->request = opened.targets[0].request;
        entry->state = opened.targets[0].state;
    }
    for (RunIndex& index : opened.runs) {
        const RunPointer run = entry->runs.emplace_back(makeRecord(std::move(index), RunRecord::State::Ended));
        run->title.prepend(QString("#%1 · ").arg(entry->runs.size()));
        run->journal = opened.isJournal ? path : QString();
        if (!entry->state || run->info().target != entry->request)
            continue;
        run->fingerprint = entry->state->fingerprint;
        for (const auto& stage : entry->state->summary.stages) {
            if (run->info().stages == std::vector{stage.name} && stage.sourceHash != run->info().sourceHash)
                run->fingerprint = "an earlier source";
        }
    }
    if (const auto known = std::ranges::find(m_entries, path, &Entry::source); known != m_entries.end()) {
        // Reading it again would drop what was measured since.
        if ((*known)->tuneJob || std::ranges::any_of((*known)->runs, &RunRecord::unsaved))
            return show(*known);
        close(*known);
    }
    m_entries.push_back(entry);
    emit entriesChanged();
    show(entry);
}

void Workbench::open(const QString& name, std::function<void()> then)
{
    const QFileInfo file(name);
    const QString path = file.exists() ? file.canonicalFilePath() : name;
    const auto done = [this, path, then](OpenedFile opened) {
        if (!opened.warnings.empty()) {
            QStringList lines;
            for (const std::string& warning : opened.warnings)
                lines << toQt(warning);
            emit noticed(Notice::Warning, lines.join('\n'));
        }
        switch (opened.kind) {
        case OpenedFile::Kind::Table:
            return emit tableRequested(path);
        case OpenedFile::Kind::KernelSource:
            return emit kernelSourceRequested(path);
        case OpenedFile::Kind::Picture:
            if (m_entry && m_entry->kind == Entry::Kind::Target && !m_entry->pictureBuffer().empty())
                return changeInput(m_entry->pictureBuffer(), path);
            return emit noticed(Notice::Warning, "Choose a kernel that takes a picture first, such as sobel3x3.");
        case OpenedFile::Kind::Runs:
            addRuns(std::move(opened), path);
            break;
        case OpenedFile::Kind::Targets:
            EntryPointer first;
            for (OpenedFile::Target& target : opened.targets) {
                const EntryPointer entry =
                    addTarget(std::move(target), opened.isCapture ? "Capture: " + QFileInfo(path).fileName() : "");
                first = first ? first : entry;
            }
            emit entriesChanged();
            if (!first)
                return;
            show(first);
            if (!first->state)
                report("Cannot read " + first->name, {.message = first->failure});
            break;
        }
        if (QFileInfo(path).isAbsolute() && QFileInfo(path).path() != samplesFolder())
            remember(path);
        if (then)
            then();
    };
    m_engine->onFiles([file = path.toStdString()] { return openFile(file); }, done, reporter("Cannot open it"));
}

void Workbench::reload(const EntryPointer& entry)
{
    if (entry->request.target.empty())
        return;
    const unsigned revision = ++entry->revision;
    const auto settle = [this, entry](const QString& failure) {
        entry->failure = failure;
        watchFiles();
        targetChanged(entry);
    };
    m_engine->onFiles([request = entry->request] { return readTargetState(request); },
                      [entry, revision, settle](TargetState state) {
                          if (revision != entry->revision)
                              return;
                          entry->state = std::move(state);
                          settle({});
                      },
                      [this, entry, revision, settle](const Failure& failure) {
                          if (revision != entry->revision)
                              return;
                          settle(failure.message);
                          report("Cannot use " + entry->name, failure);
                      });
}

void Workbench::watchFiles()
{
    if (!m_entry || m_entry->request.target.empty())
        return;
    QStringList files;
    if (m_entry->kind == Entry::Kind::Target && QFileInfo(m_entry->source).isAbsolute())
        files << m_entry->source;
    if (m_entry->state) {
        for (const std::string& file : m_entry->state->summary.files)
            files << toQt(file);
    }
    // A file that was replaced has dropped out of the watcher.
    for (const QString& file : files) {
        if (!m_watcher->files().contains(file) && QFileInfo::exists(file))
            m_watcher->addPath(file);
    }
}

std::vector<RunPointer> Workbench::shownRuns() const
{
    std::vector<RunPointer> runs;
    for (const QString& stage : m_entry ? m_entry->stages() : QStringList()) {
        const RunPointer run = stage == m_stage ? m_run : m_entry->latest(stage, true);
        if (run && run->state != RunRecord::State::Planned)
            runs.push_back(run);
    }
    return runs;
}

void Workbench::saveRuns(const QString& path, const std::vector<RunPointer>& records, const std::function<void()>& then)
{
    std::vector<std::pair<RunPointer, std::uint64_t>> saved;
    for (const RunPointer& record : records)
        saved.emplace_back(record, record->index.run().launches());
    m_engine->onFiles(
        [copies = copiesOf(records), file = path.toStdString()] {
            writeJournal(file, addressesOf(copies));
            return true;
        },
        [this, saved, path, then](bool) {
            // What was measured during the save is not in the file.
            for (const auto& [record, launches] : saved)
                record->unsaved = record->unsaved && record->index.run().launches() != launches;
            remember(path);
            emit entryChanged(m_entry.get());
            emit noticed(Notice::Note, "Saved " + path);
            if (then)
                then();
        },
        reporter("The run was not saved"));
}

void Workbench::saveText(const QString& path, const QString& text)
{
    m_engine->onFiles(
        [file = path.toStdString(), bytes = text.toStdString()] {
            replaceFile(file, bytes);
            return true;
        },
        [this, path](bool) { emit noticed(Notice::Note, "Saved " + path); }, reporter("Nothing was exported"));
}

void Workbench::exportRuns(const std::string& format, const QString& path)
{
    m_engine->onFiles(
        [copies = copiesOf(shownRuns()), options = ExportOptions{format, path.toStdString()}] {
            return ndtune::exportRuns(addressesOf(copies), options);
        },
        [this](const Exported& exported) {
            emit noticed(Notice::Note, "Saved " + toQt(join(exported.files, ", ")));
            if (!exported.notes.empty())
                emit noticed(Notice::Warning, toQt(join(exported.notes, "\n")));
        },
        reporter("The run was not exported"));
}

} // namespace ndtune
