#include "gui/model/openwork.h"

#include "engine/base/installation.h"
#include "engine/base/text.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/session/loading.h"
#include "gui/model/settings.h"

#include <QDir>
#include <QFileInfo>
#include <QTimer>

#include <algorithm>
#include <memory>
#include <string>

namespace ndtune {

namespace {

constexpr int recentFileCount = 12;
constexpr std::size_t mostTrialsFreedAtOnce = 4096;

/// The samples, then the built-in kernels.
std::vector<OpenedFile::Target> readLibrary()
{
    std::vector<std::string> names;

    for (const QFileInfo& sample :
         QDir(samplesFolder()).entryInfoList({"*.toml", "*.csv"}, QDir::Files, QDir::Type | QDir::Reversed))
        names.push_back(sample.canonicalFilePath().toStdString());
    for (const std::string& path : builtinPaths())
        names.push_back(QFileInfo(toQt(path)).completeBaseName().toStdString());
    std::vector<OpenedFile::Target> targets;
    for (const std::string& name : names) {
        targets.push_back({.request = {.target = name}, .state = readTargetState({.target = name})});
    }
    return targets;
}

/// Freeing tens of thousands of trials takes longer than a frame, so a worker does it once the views have let go.
void freeWhenUnused(Jobs& jobs, QObject* owner, RunPointer run)
{
    QTimer::singleShot(500, owner, [&jobs, owner, run = std::move(run)]() mutable {
        if (run.use_count() > 1)
            return freeWhenUnused(jobs, owner, std::move(run));
        run->moveToThread(nullptr);
        jobs.run(Worker::Views, [unused = std::move(run)] {}, [] {}, {}).detach(owner);
    });
}

} // namespace

QString samplesFolder()
{
    return toQt(installedPath("share/ndtune/resources/samples"));
}

OpenWork::OpenWork(Jobs& jobs, Messages& messages, Settings& settings, Devices& devices)
    : m_jobs(jobs), m_messages(messages), m_settings(settings), m_devices(devices)
{
    connect(&devices, &Devices::switched, this, &OpenWork::followDevice);
}

void OpenWork::followDevice(const Remote& before)
{
    const Remote& now = m_devices.remote();
    for (const TargetPointer& target : allTargets()) {
        target->setMachine(now.name);
        // Under a new name, it is still the machine that made these runs.
        for (const RunPointer& run : target->runs()) {
            if (now.command == before.command && run->origin().machine == before.name)
                run->setMachine(now.name);
        }
        // What failed on one device may work on this one.
        if (target->summary())
            target->setFailure({});
        target->dropPlans();
    }
}

std::vector<TargetPointer> OpenWork::allTargets() const
{
    std::vector<TargetPointer> all = m_targets;
    std::ranges::copy_if(m_library, std::back_inserter(all),
                         [this](const TargetPointer& target) { return std::ranges::count(m_targets, target) == 0; });
    return all;
}

TargetPointer OpenWork::find(const QString& source) const
{
    for (const auto* list : {&m_targets, &m_library}) {
        if (const auto found = std::ranges::find(*list, source, &TargetDocument::source); found != list->end())
            return *found;
    }
    return nullptr;
}

QStringList OpenWork::recentFiles() const
{
    return m_settings.value("recentFiles").toStringList();
}

void OpenWork::addRecentFile(const QString& path)
{
    QStringList files = recentFiles();
    files.removeAll(path);
    files.prepend(path);
    m_settings.setValue("recentFiles", files.mid(0, recentFileCount));
}

void OpenWork::listLibrary()
{
    const auto take = [this](std::vector<OpenedFile::Target> targets) {
        for (OpenedFile::Target& target : targets)
            m_library.push_back(findOrMake(std::move(target), {}));
        emit listChanged();
    };
    m_jobs.run(Worker::Files, readLibrary, take, m_messages.reporter("The built-in kernels cannot be listed"))
        .detach(this);
}

TargetPointer OpenWork::makeDocument(TargetDocument::Origin origin, OpenedFile::Target target)
{
    auto document = std::make_shared<TargetDocument>(m_jobs, m_messages, std::move(origin), std::move(target));
    document->setMachine(m_devices.remote().name);
    connect(document.get(), &TargetDocument::changed, this,
            [this, changed = document.get()] { emit targetChanged(changed); });
    return document;
}

TargetPointer OpenWork::findOrMake(OpenedFile::Target target, const QString& capture)
{
    const QString source = toQt(target.request.target);
    if (const TargetPointer known = find(source)) {
        if (!capture.isEmpty())
            known->setCapture(capture, target.share);
        return known;
    }
    QString name = QDir::isAbsolutePath(source) ? QFileInfo(source).completeBaseName() : source;
    // A captured problem's file name is long, and says less than this.
    if (const auto& state = target.state; target.share && state && !state->summary.stages.empty())
        name = toQt(state->summary.stages[0].kernel) + " " + extentText(state->summary.stages[0].gws);
    TargetDocument::Origin origin{.source = source, .name = name, .capture = capture, .share = target.share};
    return makeDocument(std::move(origin), std::move(target));
}

TargetPointer OpenWork::addRuns(OpenedFile opened)
{
    using enum TargetDocument::Kind;
    const QString path = toQt(opened.path);
    if (const TargetPointer known = find(path)) {
        // Reading it again would drop what was measured since.
        if (std::ranges::any_of(known->runs(), [](const RunPointer& run) {
                return !run->origin().copy.isEmpty() || run->state() == RunDocument::State::Running;
            }))
            return known;
        close(known);
    }
    const TargetPointer target =
        makeDocument({opened.isJournal ? Journal : PeerResults, path, QFileInfo(path).fileName()},
                     opened.targets.empty() ? OpenedFile::Target() : std::move(opened.targets[0]));
    for (RunIndex& index : opened.runs) {
        RunOrigin origin{.label = QString("#%1").arg(target->runs().size() + 1),
                         .journal = opened.isJournal ? path : QString()};
        if (target->summary() && index.info().target == target->request()) {
            origin.fingerprint = target->fingerprint();
            for (const auto& stage : target->summary()->stages) {
                if (index.info().stages == std::vector{stage.name} && stage.sourceHash != index.info().sourceHash)
                    origin.fingerprint = index.info().sourceHash;
            }
            if (origin.fingerprint == target->fingerprint())
                index.setProblem(target->request().problem);
        }
        target->addRun(std::make_shared<RunDocument>(std::move(index), RunDocument::State::Ended, origin));
    }
    return target;
}

std::vector<TargetPointer> OpenWork::add(OpenedFile opened)
{
    std::vector<TargetPointer> added;
    if (opened.kind == OpenedFile::Kind::Runs) {
        added.push_back(addRuns(std::move(opened)));
    } else {
        for (OpenedFile::Target& target : opened.targets)
            added.push_back(findOrMake(std::move(target), opened.isCapture ? toQt(opened.path) : QString()));
    }
    std::ranges::copy_if(added, std::back_inserter(m_targets),
                         [this](const TargetPointer& target) { return std::ranges::count(m_targets, target) == 0; });
    emit listChanged();
    return added;
}

void OpenWork::add(const TargetPointer& target)
{
    if (std::ranges::count(m_targets, target) > 0)
        return;
    m_targets.push_back(target);
    emit listChanged();
}

void OpenWork::open(const QString& name, const std::function<void(const TargetPointer&)>& then)
{
    const auto take = [this, then](OpenedFile file) {
        const QString path = toQt(file.path);
        if (!file.warnings.empty())
            m_messages.warn(toQt(join(file.warnings, "\n")));
        if (file.kind == OpenedFile::Kind::Table)
            return emit tableOpened(path);
        if (file.kind == OpenedFile::Kind::KernelSource)
            return emit kernelSourceOpened(path);
        if (file.kind == OpenedFile::Kind::Picture)
            return emit pictureOpened(path);
        const std::vector<TargetPointer> added = add(std::move(file));
        if (added.empty())
            return;
        const TargetPointer& first = added.front();
        emit opened(first);
        if (first->kind() == TargetDocument::Kind::Target && !first->summary())
            m_messages.report("Cannot read " + first->name(), {.message = first->failure()}, first.get());
        if (QDir::isAbsolutePath(path) && std::ranges::count(m_library, first) == 0)
            addRecentFile(path);
        if (then)
            then(first);
    };
    m_jobs
        .run(
            Worker::Files, [file = name.toStdString()] { return openFile(file); }, take,
            m_messages.reporter("Cannot open it"))
        .detach(this);
}

void OpenWork::close(const TargetPointer& target)
{
    const TargetPointer closing = target;
    std::erase(m_targets, closing);
    emit closed(closing);
    m_messages.withdraw(closing.get());
    for (const RunPointer& run : closing->runs()) {
        if (run->index().size() > mostTrialsFreedAtOnce)
            freeWhenUnused(m_jobs, this, run);
    }
    // One of the library's lives on, and opens afresh next time.
    closing->clear();
    emit listChanged();
}

} // namespace ndtune
