#include "gui/model/tuning.h"

#include "engine/qt/qtext.h"
#include "engine/session/loading.h"
#include "engine/session/rows.h"
#include "engine/table/formats.h"
#include "engine/table/table.h"

#include <QDir>
#include <QTime>

#include <algorithm>
#include <utility>

namespace ndtune {

struct Tuning::Search {
    TargetPointer target;
    RunOrigin origin;
    bool resumes = false;
    RunPointer live;
    Job job;
};

namespace {

/// The problem's own names for the searches that the window shows under these.
std::vector<std::string> stageNames(const TargetDocument& target, const QStringList& shown)
{
    std::vector<std::string> names;
    for (const QString& stage : shown) {
        RunPointer run = target.plan(stage);
        if (const auto made = std::ranges::find(target.runs(), stage, &RunDocument::stage);
            !run && made != target.runs().end())
            run = *made;
        std::ranges::copy(run ? run->info().stages : std::vector{stage.toStdString()}, std::back_inserter(names));
    }
    return names;
}

/// An application's own table keeps a search to what that application can launch, so an empty one takes its place.
std::shared_ptr<const Table> withoutLimits(const std::shared_ptr<const Table>& table)
{
    return table->format().holds(Field::Parameters) ? table : std::make_shared<const Table>(jsonFormat());
}

} // namespace

Tuning::Tuning(Jobs& jobs, Messages& messages, Devices& devices, OpenWork& work, Tables& tables)
    : m_jobs(jobs), m_messages(messages), m_devices(devices), m_tables(tables)
{
    connect(&work, &OpenWork::closed, this, [this](const TargetPointer& target) {
        std::erase_if(m_searches, [&](const auto& search) { return search->target == target; });
        emit progressed();
    });
    // Recorded times cost nothing, so the whole space is shown at once.
    connect(&work, &OpenWork::opened, this, [this](const TargetPointer& target) {
        if (target->isRecorded() && target->runs().empty() && !isQueued(*target))
            start(target, target->request(), {.mode = Mode::Full}, {.table = withoutLimits(m_tables.table())}, false);
    });
}

Tuning::~Tuning() = default;

void Tuning::setOptions(const TuneOptions& options)
{
    m_options = options;
    emit optionsChanged();
}

std::shared_ptr<const Table> Tuning::tableFor(const TargetDocument& target) const
{
    const bool needsParameters =
        target.searchesParameters() || (target.isProblem() && !m_options.rewrite.kinds.empty());
    return needsParameters && !m_tables.table()->format().holds(Field::Parameters) ? nullptr : m_tables.table();
}

bool Tuning::isQueued(const TargetDocument& target) const
{
    return std::ranges::any_of(m_searches, [&](const auto& search) { return search->target.get() == &target; });
}

RunPointer Tuning::liveRun() const
{
    const auto found = std::ranges::find_if(m_searches, [](const auto& search) { return search->live != nullptr; });
    return found == m_searches.end() ? nullptr : (*found)->live;
}

void Tuning::stop(const TargetDocument& target)
{
    for (auto search = m_searches.rbegin(); search != m_searches.rend(); ++search) {
        if ((*search)->target.get() == &target)
            (*search)->job.stop();
    }
}

void Tuning::stopAll()
{
    m_jobs.stopDeviceJobs();
    emit stopped();
}

void Tuning::tune(const TargetPointer& target, const SearchOrder& order)
{
    const auto begin = [this, target, order] {
        if (!target->summary() || (order.settings.empty() && isQueued(*target)))
            return;
        TuneOptions options = m_options;
        options.stages = stageNames(*target, order.stages);
        options.baseline = order.baseline;
        if (!target->isProblem())
            options.rewrite = {};
        if (order.adjust)
            order.adjust(options);
        SearchOrder placed = order;
        if (options.rewrite.any() && !order.table)
            placed.table = withoutLimits(m_tables.table());
        TargetRequest request = target->request();
        for (const auto& [name, value] : order.settings) {
            request.settings[name] = value;
            request.problem = nullptr;
        }
        // Without a device, the message that says why is still true.
        if (!target->isRecorded() || m_devices.chosen())
            m_messages.withdraw();
        start(target, request, options, placed, false);
    };
    commitEdits([target, begin] { target->whenLoaded(begin); });
}

bool Tuning::canResume(const TargetDocument& target, const RunDocument& run) const
{
    return target.summary() && run.isInterrupted() && !run.origin().journal.isEmpty() && !target.isStale(run) &&
           !isQueued(target);
}

void Tuning::resume(const TargetPointer& target, const RunPointer& run)
{
    if (!canResume(*target, *run))
        return;
    const RunInfo& info = run->info();
    const QString device = toQt(info.device.name);
    const auto& chosen = m_devices.chosen();
    if (target->isProblem() && (target->isFromElsewhere(*run) || (chosen && chosen->name != info.device.name))) {
        const QString machine = run->origin().machine.value_or(m_devices.remote().name);
        const Remote remote = m_devices.remoteNamed(machine);
        const bool isHere = machine == m_devices.remote().name;
        std::vector<Message::Choice> choices;
        if (isHere ? std::ranges::count(m_devices.all(), info.device.name, &DeviceInfo::name) > 0
                   : remote.name == machine)
            choices.push_back({"Switch and Resume", [this, target, run, remote, device] {
                                   m_devices.use(remote, device);
                                   resume(target, run);
                               }});
        choices.push_back({"Start Anew Here", [this, target] { tune(target); }});
        return m_messages.warn("This run began on " + device + " of " + machineText(machine) +
                                   ", and can continue only there. Another device is chosen now.",
                               choices);
    }
    TuneOptions options = m_options;
    options.mode = info.mode;
    options.budget = info.budget;
    options.seed = info.seed;
    options.coldCaches = info.coldCaches;
    options.journal = run->origin().journal.toStdString();
    // The stages that the journal has complete are not searched again.
    for (const auto& stage : target->summary()->stages) {
        const bool complete = std::ranges::any_of(target->runs(), [&](const RunPointer& each) {
            return each->origin().journal == run->origin().journal && !each->isInterrupted() &&
                   std::ranges::count(each->info().stages, stage.name);
        });
        if (target->stages().size() > 1 && stage.tunable && !complete)
            options.stages.push_back(stage.name);
    }
    start(target, info.target, options, {}, true);
}

void Tuning::start(const TargetPointer& target, TargetRequest request, TuneOptions options, const SearchOrder& order,
                   bool resumes)
{
    m_messages.withdraw(target.get());
    options.retune = true;
    if (!resumes)
        options.journal = newJournalPath(target->name()).toStdString();
    Search& search = *m_searches.emplace_back(std::make_unique<Search>(target, target->nextOrigin({}), resumes));
    search.origin.journal = toQt(options.journal);

    const QString& remote = m_devices.remote().name;
    DeviceJob job{"Tuning " + target->name() + (target->isProblem() && !remote.isEmpty() ? " on " + remote : ""),
                  target->isProblem()};
    job.listener = {.started = [this, &search](const RunInfo& info) { beginRun(search, info); },
                    .measured =
                        [&search](const std::vector<Measurement>& batch) {
                            if (search.live)
                                search.live->add(batch);
                        },
                    .progressed =
                        [this, &search](const Progress& progress) {
                            if (search.live)
                                search.live->setProgress(progress);
                            emit progressed();
                        },
                    .finished = [this, &search](const Result& result) { endRun(search, &result); },
                    // A search's own warnings show under its verdict.
                    .noted =
                        [this, &search](Severity severity, const QString& text) {
                            if (severity == Severity::Warning && !search.live)
                                m_messages.warn(text);
                            else
                                m_messages.log(text);
                        }};
    const auto work = [request = std::move(request), options,
                       table = order.table ? order.table : tableFor(*target)](DeviceContext& context) {
        QDir().mkpath(journalFolder());
        std::vector<Row> rows;
        for (const Run& run :
             context.session.tune(request.problem ? request : withProblem(request), options, table.get(), context.stop))
            std::ranges::copy(rowsOf(run), std::back_inserter(rows));
        return rows;
    };
    const auto ended = [this, target, &search] {
        endRun(search, nullptr);
        std::erase_if(m_searches, [&](const auto& each) { return each.get() == &search; });
        target->notifyChanged();
    };
    search.job = m_jobs.onDevice(
        job, work,
        [ended, then = order.then](const std::vector<Row>& rows) {
            ended();
            if (then)
                then(rows);
        },
        [this, target, &search, ended](const Failure& failure) {
            const bool began = search.live != nullptr;
            if (!began && !failure.stopped)
                target->setFailure(failure.message);
            ended();
            m_messages.report(began ? "The search of " + target->name() +
                                          " broke off. Its trials are kept, and Resume continues it. The cause"
                                    : "Cannot tune " + target->name(),
                              failure, target.get());
        });
    target->setFailure({});
}

void Tuning::beginRun(Search& search, const RunInfo& info)
{
    Run run;
    run.info = info;
    search.origin.label = QTime::currentTime().toString("HH:mm:ss");
    search.live = std::make_shared<RunDocument>(RunIndex(std::move(run)), RunDocument::State::Running, search.origin);
    const std::vector<RunPointer> earlier = search.target->runs();
    search.target->addRun(search.live);
    // A resumed search replays its journal, so the new document takes the old one's place.
    for (const RunPointer& old : earlier) {
        if (search.resumes && old->origin().journal == search.origin.journal && old->info().key == info.key &&
            old->origin().copy.isEmpty())
            search.target->removeRun(old);
    }
    emit progressed();
}

void Tuning::endRun(Search& search, const Result* result)
{
    const RunPointer run = std::exchange(search.live, nullptr);
    if (!run)
        return;
    const TargetPointer target = search.target;
    run->end(result);
    if (result && result->verdict == Verdict::Failed && !result->stopped) {
        m_messages.report("Tuning " + run->stage() + " failed", {.message = toQt(result->failure)}, target.get());
        // A kernel that did not build leaves nothing to look at, and must not stay in view once it is fixed.
        if (run->info().space->size() == 0) {
            target->setFailure(toQt(result->failure));
            target->removeRun(run);
        }
    }
    target->notifyChanged();
    emit progressed();
    if (!run->isInterrupted())
        emit runFinished(target, run);
}

} // namespace ndtune
