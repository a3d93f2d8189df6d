#include "gui/shell/workbench.h"

#include "engine/base/error.h"
#include "engine/base/shellwords.h"
#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"

#include <QDateTime>
#include <QDir>
#include <QTimer>

namespace ndtune {

void Workbench::connectEngine()
{
    connect(m_engine.get(), &Engine::runStarted, this, &Workbench::beginRun);
    connect(m_engine.get(), &Engine::measured, this, [this](JobId job, const std::vector<Measurement>& batch) {
        const auto measuring = m_measurings.find(job);
        const bool byHand = measuring != m_measurings.end();
        const RunPointer run = byHand ? measuring->second : m_searches.contains(job) ? m_live : nullptr;
        if (!run)
            return;
        run->index.add(batch);
        run->unsaved = run->unsaved || byHand;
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

void Workbench::useDevice(const Remote& remote, const QString& device)
{
    try {
        m_engine->setDevice({splitShellWords(remote.command.toStdString()), device.toStdString()});
    } catch (const InputError& error) {
        return report("The command of " + remote.name + " cannot be used", {.message = toQt(error.what())});
    }
    if (remote.command != m_remote.command)
        m_devices.clear();
    m_remote = remote;
    m_device.reset();
    emit devicesChanged();

    struct Found {
        std::vector<DeviceInfo> all;
        std::optional<DeviceInfo> chosen;
        std::string failure;
    };
    const DeviceChoice choice = m_engine->device();
    const auto settle = [this, choice](const Found& found) {
        if (choice != m_engine->device())
            return;
        m_devices = found.all;
        m_device = found.chosen;
        emit devicesChanged();
        if (!found.failure.empty())
            emit noticed(Notice::Error, toQt(found.failure) +
                                            "\nThen choose Tune ▸ Find Devices Again. Recorded spaces need no device.");
    };
    m_engine->onDevice(
        "Looking for devices",
        [](DeviceContext& context) {
            Found found{.all = context.session.devices(context.stop)};
            try {
                found.chosen = context.session.device(context.stop);
            } catch (const Stopped&) {
                throw;
            } catch (const Error& error) {
                found.failure = error.what();
            }
            return found;
        },
        settle, [settle](const Failure& failure) { settle({.failure = failure.message.toStdString()}); });
    for (const EntryPointer& entry : m_entries) {
        if (entry == m_entry && entry->state)
            entry->failure.clear();
        if (!entry->plans.empty() || entry == m_entry)
            targetChanged(entry);
    }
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
            return context.session.preview(request, options, table.get(), context.stop);
        },
        [this, entry, job](std::vector<Preview> previews) {
            if (entry->planJob != *job)
                return;
            for (Preview& preview : previews) {
                Run run;
                run.info = std::move(preview.info);
                entry->plans.push_back(makeRecord(RunIndex(std::move(run)), RunRecord::State::Planned));
                entry->plans.back()->estimatedSeconds = preview.estimatedSeconds;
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
    emit entryChanged(entry.get());
}

void Workbench::tune(const EntryPointer& entry, const QStringList& stages, const RunPointer& resumeFrom)
{
    if (!entry->state || entry->tuneJob)
        return;
    TuneOptions options = m_options;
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
        "Tuning " + entry->name,
        [request, options, table = m_table](DeviceContext& context) {
            QDir().mkpath(journalFolder());
            return context.session.tune(request, options, table.get(), context.stop).size();
        },
        [ended](std::size_t) { ended(); },
        [this, entry, ended](const Failure& failure) {
            const bool began = m_live != nullptr;
            if (!began && !failure.stopped)
                entry->failure = failure.message;
            ended();
            report(began ? "The search broke off; its trials are kept, and Resume continues it"
                         : "Cannot tune " + entry->name,
                   failure);
        });
    m_searches[entry->tuneJob] = {entry, journal, entry->state->fingerprint, resumeFrom};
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
    m_live = makeRecord(RunIndex(std::move(run)), RunRecord::State::Running);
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

bool Workbench::canMeasure() const
{
    return m_run && m_entry->state && m_run->state != RunRecord::State::Running && !m_entry->isStale(*m_run);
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
    const auto ended = [this, job, entry = m_entry] { touch(entry.get(), m_measurings.extract(*job).mapped()); };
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
    m_measurings[*job] = m_run;
}

void Workbench::stop()
{
    m_planDelay->stop();
    m_engine->stopDevice();
}

} // namespace ndtune
