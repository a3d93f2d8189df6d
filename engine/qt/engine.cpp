#include "engine/qt/engine.h"

#include "engine/base/error.h"
#include "engine/base/stopwatch.h"
#include "engine/qt/jobthread.h"
#include "engine/qt/mailbox.h"
#include "engine/qt/qtext.h"

#include <QStringList>
#include <QTimer>

namespace ndtune {

/// Everything that the worker threads touch.
class Engine::Threads : public RunObserver {
public:
    explicit Threads(std::function<void()> wake) : mailbox(std::move(wake)) {}

    void answer(JobId job, const std::function<std::any()>& work)
    {
        try {
            mailbox.put({job, Letter::Returned{work()}});
        } catch (const Stopped&) {
            mailbox.put({job, Failure{.stopped = true}});
        } catch (const InputError& error) {
            mailbox.put({job, Failure{.message = toQt(error.what()), .badInput = true}});
        } catch (const std::bad_alloc&) {
            mailbox.put({job, Failure{.message = "There is not enough memory for this."}});
        } catch (const std::exception& error) {
            mailbox.put({job, Failure{.message = toQt(error.what())}});
        }
    }

    /// On the device's thread, as are the observer's calls.
    Session& beginDeviceJob(JobId job, const DeviceChoice& choice)
    {
        m_job = job;
        if (!m_session || m_choice != choice) {
            m_session.reset();
            m_session = std::make_unique<Session>(choice, *this);
            m_choice = choice;
        }
        return *m_session;
    }
    void closeSession() { m_session.reset(); }

    void started(const RunInfo& info) override { mailbox.put({m_job, info}); }
    void measured(const Measurement& measurement, bool) override { mailbox.put(m_job, measurement); }
    void progressed(const Progress& progress) override { mailbox.put({m_job, progress}); }
    void finished(const Run& run) override { mailbox.put({m_job, run.result.value_or(Result{.stopped = true})}); }
    void noted(Severity severity, const std::string& text) override
    {
        mailbox.put({m_job, Letter::Note{severity, text}});
    }

    Mailbox mailbox;

private:
    JobId m_job = 0;
    DeviceChoice m_choice;
    std::unique_ptr<Session> m_session;

public:
    // Last, so that they end before what they use.
    JobThread device;
    JobThread files;
};

Engine::Engine(QObject* parent) : QObject(parent), m_threads(std::make_unique<Threads>([this] { emit mailArrived(); }))
{
    connect(this, &Engine::mailArrived, this, &Engine::deliver, Qt::QueuedConnection);
}

Engine::~Engine()
{
    stopDevice();
    restartRunner();
    m_threads.reset();
}

void Engine::restartRunner()
{
    m_threads->device.post([threads = m_threads.get()] { threads->closeSession(); });
}

JobId Engine::postToDevice(const QString& title, std::function<std::any(DeviceContext&)> work, Completion done,
                           OnFailure failed)
{
    const JobId job = ++m_lastJob;
    const Pending& pending = m_pending[job] = {title, std::move(done), std::move(failed), {}};
    m_threads->device.post(
        [threads = m_threads.get(), job, choice = m_choice, work = std::move(work), stop = pending.stop.get_token()] {
            threads->answer(job, [&] {
                if (stop.stop_requested())
                    throw Stopped();
                DeviceContext context{threads->beginDeviceJob(job, choice), *threads, stop};
                return work(context);
            });
        });
    emit activityChanged();
    return job;
}

JobId Engine::postToFiles(std::function<std::any()> work, Completion done, OnFailure failed)
{
    const JobId job = ++m_lastJob;
    m_pending[job] = {{}, std::move(done), std::move(failed), {}};
    m_threads->files.post([threads = m_threads.get(), job, work = std::move(work)] { threads->answer(job, work); });
    return job;
}

void Engine::stop(JobId job)
{
    if (const auto found = m_pending.find(job); found != m_pending.end())
        found->second.stop.request_stop();
}

void Engine::stopDevice()
{
    // The last first, or a waiting job could begin as the running one ends.
    for (auto pending = m_pending.rbegin(); pending != m_pending.rend(); ++pending)
        pending->second.stop.request_stop();
}

QStringList Engine::activity() const
{
    QStringList titles;
    for (const auto& [job, pending] : m_pending) {
        if (!pending.title.isEmpty())
            titles << pending.title;
    }
    return titles;
}

void Engine::deliver()
{
    // A few milliseconds at a time, so that input and painting get their turn.
    for (const Stopwatch turn; turn.milliseconds() < 5;) {
        std::optional<Letter> letter = m_threads->mailbox.take();
        if (!letter)
            return;
        const JobId job = letter->job;
        auto& content = letter->content;
        if (const auto* info = std::get_if<RunInfo>(&content)) {
            emit runStarted(job, *info);
        } else if (const auto* batch = std::get_if<Letter::Batch>(&content)) {
            emit measured(job, *batch);
        } else if (const auto* progress = std::get_if<Progress>(&content)) {
            emit progressed(job, *progress);
        } else if (const auto* result = std::get_if<Result>(&content)) {
            emit runFinished(job, *result);
        } else if (const auto* note = std::get_if<Letter::Note>(&content)) {
            emit noted(note->severity, toQt(note->text));
        } else {
            const Pending pending = std::move(m_pending.extract(job).mapped());
            if (auto* returned = std::get_if<Letter::Returned>(&content))
                pending.done(returned->value);
            else if (pending.failed)
                pending.failed(std::get<Failure>(content));
            if (!pending.title.isEmpty())
                emit activityChanged();
        }
    }
    QTimer::singleShot(1, this, &Engine::deliver);
}

} // namespace ndtune
