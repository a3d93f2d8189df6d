#include "gui/model/targetdocument.h"

#include "engine/problem/problem.h"
#include "engine/qt/qtext.h"
#include "engine/search/journal.h"
#include "gui/model/journalfolder.h"

#include <QDir>
#include <QTimer>

#include <set>
#include <utility>

namespace ndtune {

TargetDocument::TargetDocument(Jobs& jobs, Messages& messages, Origin origin, OpenedFile::Target target)
    : m_jobs(jobs), m_messages(messages), m_origin(std::move(origin)), m_request(std::move(target.request)),
      m_failure(toQt(target.failure))
{
    if (target.state)
        takeState(std::move(*target.state));
}

void TargetDocument::takeState(TargetState state)
{
    m_request.problem = state.problem;
    m_state = std::move(state);
}

bool TargetDocument::searchesParameters() const
{
    return m_state && std::ranges::any_of(m_state->summary.settings, [](const TargetSummary::Setting& setting) {
               return setting.kind == TargetSummary::Setting::Kind::Parameter && !setting.pinned;
           });
}

bool TargetDocument::isData(const std::string& file) const
{
    return isProblem() && m_state->problem &&
           std::ranges::any_of(m_state->problem->memory, [&](const MemorySpec& memory) {
               return memory.file.path == file || memory.reference.path == file;
           });
}

std::string TargetDocument::pictureBuffer() const
{
    if (m_state) {
        for (const auto& buffer : m_state->summary.buffers) {
            if (buffer.takesPicture)
                return buffer.name;
        }
    }
    return {};
}

QStringList TargetDocument::stages() const
{
    QStringList names;
    for (const RunPointer& planned : m_plans)
        names << planned->stage();
    // Without a plan, the problem's own list keeps the stages that no run has covered yet.
    if (m_plans.empty() && m_state && (m_runs.empty() || isEditable())) {
        for (const auto& stage : m_state->summary.stages) {
            const auto covering = std::ranges::find_if(
                m_runs, [&](const RunPointer& run) { return std::ranges::count(run->info().stages, stage.name) > 0; });
            if (stage.tunable)
                names << (covering == m_runs.end() ? toQt(stage.name) : (*covering)->stage());
        }
    }
    for (const RunPointer& run : m_runs)
        names << run->stage();
    names.removeDuplicates();
    return names;
}

RunPointer TargetDocument::plan(const QString& stage) const
{
    const auto found = std::ranges::find(m_plans, stage, &RunDocument::stage);
    return found == m_plans.end() ? nullptr : *found;
}

RunPointer TargetDocument::latest(const QString& stage) const
{
    const RunPointer planned = plan(stage);
    for (auto run = m_runs.rbegin(); run != m_runs.rend(); ++run) {
        const RunInfo& made = (*run)->info();
        const bool same = made.target.settings == m_request.settings && made.target.inputs == m_request.inputs &&
                          !isFromElsewhere(**run) && (!planned || planned->info().device.name == made.device.name);
        if ((*run)->stage() == stage && (kind() != Kind::Target || same))
            return *run;
    }
    return nullptr;
}

bool TargetDocument::isStale(const RunDocument& run) const
{
    return m_state && !run.origin().fingerprint.empty() && run.origin().fingerprint != m_state->fingerprint;
}

bool TargetDocument::isFromElsewhere(const RunDocument& run) const
{
    return run.origin().machine && *run.origin().machine != m_machine;
}

RunOrigin TargetDocument::nextOrigin(const QString& label) const
{
    return {
        .label = label, .machine = isProblem() ? std::optional(m_machine) : std::nullopt, .fingerprint = fingerprint()};
}

int TargetDocument::versionOf(const RunDocument& run) const
{
    std::set<std::string> earlier;
    for (const RunPointer& each : m_runs) {
        if (each->origin().fingerprint == run.origin().fingerprint)
            break;
        earlier.insert(each->origin().fingerprint);
    }
    return static_cast<int>(earlier.size()) + 1;
}

QString TargetDocument::subject(const RunDocument* run) const
{
    // A captured launch's name ends in its size, which need not stand twice.
    QString text = run && m_origin.share ? name().section(' ', 0, 0) : name();
    if (run && stages().size() > 1)
        text += " / " + run->stage();
    if (run && isEditable() && versionOf(*run) > 1)
        text += QString(", version %1").arg(versionOf(*run));

    if (run && !run->sizeAndDevice().isEmpty())
        text += ", " + run->sizeAndDevice();
    return text;
}

void TargetDocument::changeSetting(const std::string& name, const std::string& value)
{
    TargetRequest request = m_request;
    if (value.empty())
        request.settings.erase(name);
    else
        request.settings[name] = value;
    if (request.settings != m_request.settings)
        changeRequest(request);
}

void TargetDocument::changeInput(const std::string& buffer, const QString& file)
{
    TargetRequest request = m_request;
    if (file.isEmpty())
        request.inputs.erase(buffer);
    else
        request.inputs[buffer] = file.toStdString();
    changeRequest(request);
}

void TargetDocument::changeRequest(const TargetRequest& request)
{
    m_request.settings = request.settings;
    m_request.inputs = request.inputs;
    reload();
}

void TargetDocument::reload()
{
    if (m_request.target.empty())
        return;
    ++m_revision;
    // Until the files are read, a job that takes the request must read them itself.
    m_request.problem = nullptr;
    const auto settle = [this](const QString& failure) {
        m_failure = failure;
        if (m_watcher)
            watchFiles();
        dropPlans();
        for (const auto& then : std::exchange(m_waiting, {}))
            then();
    };
    m_loading = m_jobs.run(
        Worker::Files, [request = m_request] { return readTargetState(request); },
        [this, settle](TargetState state) {
            takeState(std::move(state));
            settle({});
        },
        [this, settle](const Failure& failure) {
            settle(failure.message);
            m_messages.report("Cannot use " + name(), failure, this);
        });
}

void TargetDocument::watchFiles()
{
    if (m_request.target.empty())
        return;
    if (!m_watcher) {
        m_watcher = new QFileSystemWatcher(this);
        connect(m_watcher, &QFileSystemWatcher::fileChanged, this, [this] {
            // An editor may replace the file in several steps.
            QTimer::singleShot(150, this, &TargetDocument::reload);
        });
    }
    QStringList files;
    if (kind() == Kind::Target && QDir::isAbsolutePath(source()))
        files << source();
    for (const std::string& file : m_state ? m_state->summary.files : std::vector<std::string>())
        files << toQt(file);
    // A file that was replaced has dropped out of the watcher.
    files.removeIf([this](const QString& file) { return m_watcher->files().contains(file); });
    if (!files.isEmpty())
        m_watcher->addPaths(files);
}

void TargetDocument::whenLoaded(const std::function<void()>& then)
{
    if (isLoading())
        m_waiting.push_back(then);
    else
        then();
}

void TargetDocument::setCapture(const QString& folder, std::optional<double> share)
{
    m_origin.capture = folder;
    m_origin.share = share;
}

void TargetDocument::setFailure(const QString& failure)
{
    m_failure = failure;
    emit changed();
}

void TargetDocument::setPlans(std::vector<RunPointer> plans)
{
    m_plans = std::move(plans);
    emit planned();
    emit changed();
}

void TargetDocument::dropPlans()
{
    m_plans.clear();
    emit plansDropped();
    emit changed();
}

void TargetDocument::addRun(const RunPointer& run)
{
    m_runs.push_back(run);
    emit runAdded(run);
    emit changed();
}

void TargetDocument::keepCopyOf(const RunPointer& run)
{
    if (run->origin().copy.isEmpty())
        run->setCopy(newJournalPath(name()));
    const auto write = [copy = std::make_shared<const Run>(run->index().run()), path = run->origin().copy] {
        QDir().mkpath(journalFolder());
        writeJournal(path.toStdString(), {copy.get()});
    };
    m_jobs.run(Worker::Files, write, [] {}, m_messages.reporter("The measurements were not kept")).detach(this);
    emit changed();
}

const SweepTimes* TargetDocument::sweep(const QString& stage) const
{
    const auto found = std::ranges::find(m_sweeps, stage, &SweepTimes::stage);
    return found != m_sweeps.end() && found->fingerprint == fingerprint() ? &*found : nullptr;
}

void TargetDocument::addSweep(SweepTimes sweep)
{
    std::erase_if(m_sweeps, [&](const SweepTimes& each) { return each.stage == sweep.stage; });
    m_sweeps.push_back(std::move(sweep));
    emit changed();
}

void TargetDocument::clear()
{
    m_sweeps.clear();
    while (!m_runs.empty())
        removeRun(m_runs.back());
}

void TargetDocument::removeRun(const RunPointer& run)
{
    const RunPointer removed = run;
    std::erase(m_runs, removed);
    emit runRemoved(removed);
    emit changed();
}

} // namespace ndtune
