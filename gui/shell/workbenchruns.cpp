#include "gui/shell/workbench.h"

#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/session/rows.h"

#include <QDateTime>
#include <QDir>
#include <QTimer>

namespace ndtune {

namespace {

struct Plan {
    Preview preview;
    double leastSeconds = 0;
};

/// A driver that compiles for each local size makes a first launch slow, unless it has that size in its cache. Which
/// sizes it has cannot be asked, so a second preview, which compiles nothing, gives the other end of the estimate.
std::vector<Plan> makePlans(DeviceContext& context, const TargetRequest& request, const TuneOptions& options,
                            const Table* table)
{
    constexpr double longSeconds = 2;
    std::vector<Plan> plans;
    double seconds = 0;
    for (Preview& preview : context.session.preview(request, options, table, context.stop)) {
        const double estimate = preview.estimatedSeconds;
        // New parameters are built whatever the driver's cache of sizes holds.
        seconds += preview.info.origin.parameters.empty() ? estimate : 0;
        plans.push_back({std::move(preview), estimate});
    }
    if (seconds < longSeconds)
        return plans;
    const std::vector<Preview> again = context.session.preview(request, options, table, context.stop);
    for (std::size_t place = 0; place < std::min(plans.size(), again.size()); ++place) {
        if (again[place].info.origin.parameters.empty())
            plans[place].leastSeconds = std::min(plans[place].leastSeconds, again[place].estimatedSeconds);
    }
    return plans;
}

} // namespace

void Workbench::connectEngine()
{
    connect(m_engine.get(), &Engine::runStarted, this, &Workbench::beginRun);
    connect(m_engine.get(), &Engine::measured, this, [this](JobId job, const std::vector<Measurement>& batch) {
        const auto measuring = m_measurings.find(job);
        const bool byHand = measuring != m_measurings.end();
        const RunPointer run = byHand ? measuring->second.run : m_searches.contains(job) ? m_live : nullptr;
        if (!run)
            return;
        run->index.add(batch);
        // Replayed times are no loss.
        run->unsaved = run->unsaved || (byHand && !measuring->second.replayed);
        if (run == m_run || run == m_other)
            emit runChanged();
    });
    connect(m_engine.get(), &Engine::progressed, this, [this](JobId, const Progress& progress) {
        if (m_live)
            m_live->progress = progress;
        emit progressed();
    });
    connect(m_engine.get(), &Engine::runFinished, this, [this](JobId, const Result& result) { endRun(&result); });
    connect(m_engine.get(), &Engine::noted, this, [this](Severity severity, const QString& text) {
        // A search's own warnings show under its verdict.
        if (severity == Severity::Warning && !m_live)
            emit noticed(Notice::Warning, text);
        else
            emit logged(text);
    });
}

void Workbench::plan()
{
    const EntryPointer entry = m_entry;
    if (!entry || entry->kind != Entry::Kind::Target || !entry->state || !entry->failure.isEmpty() ||
        !entry->plans.empty() || entry->tuneJob || m_engine->isPending(entry->planJob))
        return;
    TuneOptions options = m_options;
    options.retune = true;
    // The callbacks learn their own job's id, to know when a newer plan has replaced them.
    const auto job = std::make_shared<JobId>();
    *job = entry->planJob = m_engine->onDevice(
        "Preparing " + entry->name,
        [request = entry->request, options, table = m_table](DeviceContext& context) {
            return makePlans(context, request, options, table.get());
        },
        [this, entry, job](std::vector<Plan> plans) {
            if (entry->planJob != *job)
                return;
            for (Plan& plan : plans) {
                Run run;
                run.info = std::move(plan.preview.info);
                entry->plans.push_back(
                    makeRecord(RunIndex(std::move(run)), RunRecord::State::Planned, entry->nextMachine()));
                entry->plans.back()->leastSeconds = plan.leastSeconds;
                entry->plans.back()->mostSeconds = plan.preview.estimatedSeconds;
            }
            // A remote that was down has answered after all.
            if (entry->isProblem() && !m_device && !isFindingDevices()) {
                emit retrying();
                findDevices();
            }
            emit entryChanged(entry.get());
            if (entry != m_entry)
                return;
            emit diagnosed({});
            if (!m_run || (m_run->state == RunRecord::State::Ended && m_run != entry->latest(m_stage, true)))
                pickRun();
        },
        [this, entry, job](const Failure& failure) {
            if (entry->planJob != *job)
                return;
            if (!failure.stopped)
                entry->failure = failure.message;
            emit entryChanged(entry.get());
            if (entry->isRecorded() || m_device)
                report("Cannot prepare " + entry->name, failure);
        });
    keepDeviceOutOfTheWay(*entry);
    emit entryChanged(entry.get());
}

void Workbench::tune(const EntryPointer& entry, const TuneOrder& search)
{
    // A run can only be continued with the source that it began with.
    if (search.resumeFrom)
        startSearch(entry, search);
    else
        commitEdits([this, entry, search] { startSearch(entry, search); });
}

void Workbench::startSearch(const EntryPointer& entry, const TuneOrder& search)
{
    if (!entry->state || entry->tuneJob)
        return;
    emit retrying();
    const QStringList& stages = search.stages;
    const RunPointer& resumeFrom = search.resumeFrom;
    TuneOptions options = m_options;
    options.mode = search.mode.value_or(options.mode);
    TargetRequest request = entry->request;
    options.retune = true;
    for (const QString& stage : stages) {
        for (const QString& name : stage.split(" + "))
            options.stages.push_back(name.toStdString());
    }
    if (entry == m_entry && m_run && m_run->index.hasChosenBaseline() &&
        (stages.size() == 1 || entry->stages().size() == 1))
        options.baseline = m_run->index.baseline();
    QString journal = journalFolder() + "/" + entry->name.section('.', 0, 0) +
                      QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss-zzz") + ".jsonl";
    if (resumeFrom) {
        const RunInfo& info = resumeFrom->info();
        journal = resumeFrom->journal;
        request = info.target;
        options.mode = info.mode;
        options.budget = info.budget;
        options.seed = info.seed;
        options.coldCaches = info.coldCaches;
        // The stages that the journal has complete are not searched again.
        for (const auto& stage : entry->state->summary.stages) {
            const bool complete = std::ranges::any_of(entry->runs, [&](const RunPointer& run) {
                return run->journal == journal && !run->isInterrupted() &&
                       std::ranges::count(run->info().stages, stage.name);
            });
            if (entry->stages().size() > 1 && stage.tunable && !complete)
                options.stages.push_back(stage.name);
        }
    }
    options.journal = journal.toStdString();

    const auto ended = [this, entry] {
        endRun(nullptr);
        m_searches.erase(std::exchange(entry->tuneJob, 0));
        emit entryChanged(entry.get());
        m_planDelay->start();
    };
    entry->failure.clear();
    entry->tuneJob = m_engine->onDevice(
        "Tuning " + entry->name + (entry->isProblem() && !m_remote.name.isEmpty() ? " on " + m_remote.name : ""),
        [request, options, table = search.table ? search.table : m_table](DeviceContext& context) {
            QDir().mkpath(journalFolder());
            std::vector<Row> rows;
            for (const Run& run : context.session.tune(request, options, table.get(), context.stop))
                std::ranges::copy(rowsOf(run), std::back_inserter(rows));
            return rows;
        },
        [ended, then = search.then](const std::vector<Row>& rows) {
            ended();
            if (then)
                then(rows);
        },
        [this, entry, ended](const Failure& failure) {
            const bool began = m_live != nullptr;
            if (!began && !failure.stopped)
                entry->failure = failure.message;
            ended();
            report(began ? "The search of " + entry->name +
                               " broke off. Its trials are kept, and Resume continues it. The cause"
                         : "Cannot tune " + entry->name,
                   failure);
        });
    m_searches[entry->tuneJob] = {entry, journal, entry->state->fingerprint, resumeFrom, entry->nextMachine()};
    keepDeviceOutOfTheWay(*entry);
    emit entryChanged(entry.get());
}

void Workbench::beginRun(JobId job, const RunInfo& info)
{
    const auto search = m_searches.find(job);
    if (search == m_searches.end())
        return;
    Run run;
    run.info = info;
    m_liveEntry = search->second.entry;
    m_live = makeRecord(RunIndex(std::move(run)), RunRecord::State::Running, search->second.machine);
    m_live->journal = search->second.journal;
    m_live->fingerprint = search->second.fingerprint;
    // A resumed search replays its journal, so the new record takes the old one's place.
    if (search->second.resumed) {
        std::erase_if(m_liveEntry->runs, [&](const RunPointer& old) {
            return old->journal == m_live->journal && old->info().key == info.key && !old->unsaved;
        });
    }
    m_liveEntry->runs.push_back(m_live);
    m_live->title.prepend(QTime::currentTime().toString("HH:mm:ss · "));
    if (m_liveEntry == m_entry)
        showRun(m_live);
    emit entryChanged(m_liveEntry.get());
    emit progressed();
}

void Workbench::endRun(const Result* result)
{
    const RunPointer run = std::exchange(m_live, nullptr);
    if (!run)
        return;
    run->state = RunRecord::State::Ended;
    if (result) {
        run->index.finish(*result);
        if (const auto winner = run->index.winner(); winner && !run->selected)
            run->selected = run->index.trial(*winner).configuration;
        if (result->verdict == Verdict::Failed && !result->stopped)
            report("Tuning " + run->stage + " failed", {.message = toQt(result->failure)});

        // A kernel that did not build leaves nothing to look at, and must not stay in view once it is mended.
        if (result->verdict == Verdict::Failed && !result->stopped && run->info().space->size() == 0) {
            std::erase(m_liveEntry->runs, run);
            m_liveEntry->failure = toQt(result->failure);
            if (run == m_run)
                pickRun();
        }
    }
    if (run->isInterrupted())
        remember(run->journal);
    touch(m_liveEntry.get(), run);
    emit progressed();
}

QString Workbench::whyNotMeasurable() const
{
    if (!m_run)
        return "The kernel is not ready.";
    if (!m_entry->state)
        return "The problem of this run is not at hand.";
    if (m_run->state == RunRecord::State::Running)
        return "The search has to end first.";
    if (m_entry->isStale(*m_run))
        return "The source has changed since this run.";
    if (m_entry->isFromElsewhere(*m_run))
        return "This run was made on " + machineText(*m_run->machine) + ". Choose that under Device first.";
    return {};
}

void Workbench::measure(const std::vector<Configuration>& configurations)
{
    if (!canMeasure() || configurations.empty())
        return;
    if (m_run->state == RunRecord::State::Planned) {
        // The plan stays a plan: what is measured by hand makes a run of its own.
        const RunPointer run = m_entry->runs.emplace_back(std::make_shared<RunRecord>(*m_run));
        run->state = RunRecord::State::Ended;
        run->title.prepend("by hand · ");
        run->fingerprint = m_entry->state->fingerprint;
        showRun(run);
    }
    // With the baseline in the same rounds, a new time has something of the same moment to be held against.
    std::vector<Configuration> batch = configurations;
    if (std::ranges::count(batch, m_run->index.baseline()) == 0)
        batch.push_back(m_run->index.baseline());
    const unsigned samples = batch.size() > 50 ? 3 : 9;
    const auto job = std::make_shared<JobId>();
    const auto ended = [this, job, entry = m_entry] { touch(entry.get(), m_measurings.extract(*job).mapped().run); };
    *job = m_engine->onDevice(
        "Measuring " + countText(configurations.size(), "candidate", "candidates"),
        [info = m_run->info(), batch, samples, timeout = m_options.timeoutSeconds](DeviceContext& context) {
            return context.session.measure(info, batch, samples, timeout, context.stop).size();
        },
        [ended](std::size_t) { ended(); },
        [this, ended](const Failure& failure) {
            ended();
            report("Cannot measure", failure);
        });
    m_measurings[*job] = {m_run, m_entry->isRecorded()};
    keepDeviceOutOfTheWay(*m_entry);
}

void Workbench::stop()
{
    m_planDelay->stop();
    m_engine->stopDevice();
}

} // namespace ndtune
