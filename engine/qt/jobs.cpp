#include "engine/qt/jobs.h"

#include "engine/base/error.h"
#include "engine/base/stopwatch.h"
#include "engine/qt/jobevents.h"
#include "engine/qt/jobthread.h"
#include "engine/qt/qtext.h"

#include <QMetaObject>
#include <QTimer>

#include <array>
#include <string>

namespace ndtune {

namespace {

void runAndReport(JobEventQueue& events, std::uint64_t job, const std::stop_token& stop,
                  const std::function<void()>& work)
{
    try {
        if (stop.stop_requested())
            throw Stopped();
        work();
        events.put({job, JobEvent::Done()});
    } catch (const Stopped&) {
        events.put({job, Failure{.stopped = true}});
    } catch (const InputError& error) {
        events.put({job, Failure{.message = toQt(error.what()), .badInput = true}});
    } catch (const std::bad_alloc&) {
        events.put({job, Failure{.message = "There is not enough memory for this."}});
    } catch (const std::exception& error) {
        events.put({job, Failure{.message = toQt(error.what())}});
    }
}

/// A thread with a session, whose reports it turns into events of the running job.
class SessionThread : public RunObserver {
public:
    explicit SessionThread(JobEventQueue& events) : m_events(events) {}

    void post(std::uint64_t job, DeviceChoice choice, std::stop_token stop, std::function<void(DeviceContext&)> work)
    {
        m_thread.post([this, job, choice = std::move(choice), stop = std::move(stop), work = std::move(work)] {
            runAndReport(m_events, job, stop, [&] {
                m_job = job;
                if (!m_session || m_choice != choice) {
                    m_session.reset();
                    m_session = std::make_unique<Session>(choice, *this);
                    m_choice = choice;
                }
                DeviceContext context{*m_session, *this, stop, choice};
                work(context);
            });
        });
    }

    void closeSession()
    {
        m_thread.post([this] { m_session.reset(); });
    }

    void started(const RunInfo& info) override { m_events.put({m_job, info}); }
    void measured(const Measurement& measurement, bool) override { m_events.put(m_job, measurement); }
    void progressed(const Progress& progress) override { m_events.put({m_job, progress}); }
    void finished(const Run& run) override { m_events.put({m_job, run.result.value_or(Result{.stopped = true})}); }
    void noted(Severity severity, const std::string& text) override
    {
        m_events.put({m_job, JobEvent::Note{severity, text}});
    }

private:
    JobEventQueue& m_events;
    std::uint64_t m_job = 0;
    DeviceChoice m_choice;
    std::unique_ptr<Session> m_session;
    JobThread m_thread; ///< last, so that it ends before what it uses
};

template <typename Content, typename Callback>
bool passOn(const JobEvent& event, const Callback& callback)
{
    const auto* content = std::get_if<Content>(&event.content);
    if (content && callback)
        callback(*content);
    return content != nullptr;
}

} // namespace

class Jobs::Threads {
public:
    explicit Threads(std::function<void()> wake) : events(std::move(wake)) {}

    JobEventQueue events;
    SessionThread device{events};
    SessionThread replay{events};
    std::array<JobThread, 3> workers;
};

Jobs::Jobs()
    : m_threads(
          std::make_unique<Threads>([this] { QMetaObject::invokeMethod(this, &Jobs::deliver, Qt::QueuedConnection); }))
{
}

Jobs::~Jobs()
{
    stopDeviceJobs();
    m_closing.request_stop();
    restartRunner();
    m_threads.reset();
}

void Jobs::restartRunner()
{
    m_threads->device.closeSession();
}

Job Jobs::post(Worker worker, std::function<void(const std::stop_token&)> work, Job::State state)
{
    const std::uint64_t job = ++m_lastJob;
    const auto& held = m_pending[job] = std::make_shared<Job::State>(std::move(state));
    const std::stop_token closing = worker == Worker::Files ? std::stop_token() : m_closing.get_token();
    m_threads->workers[static_cast<std::size_t>(worker)].post(
        [&events = m_threads->events, job, stop = held->stop, closing, work = std::move(work)]() mutable {
            const std::stop_callback onClosing(closing, [&stop] { stop.request_stop(); });
            runAndReport(events, job, stop.get_token(), [&] { work(stop.get_token()); });
        });
    return Job(held);
}

Job Jobs::post(bool needsDevice, std::function<void(DeviceContext&)> work, Job::State state)
{
    const auto& held = m_pending[++m_lastJob] = std::make_shared<Job::State>(std::move(state));
    (needsDevice ? m_threads->device : m_threads->replay)
        .post(m_lastJob, m_choice, held->stop.get_token(), std::move(work));
    // Queued, so that the caller holds the handle by then.
    QMetaObject::invokeMethod(this, &Jobs::activityChanged, Qt::QueuedConnection);
    return Job(held);
}

void Jobs::stopDeviceJobs()
{
    // The last first, or a waiting job could begin as the running one ends.
    for (auto pending = m_pending.rbegin(); pending != m_pending.rend(); ++pending) {
        if (!pending->second->title.isEmpty())
            pending->second->stop.request_stop();
    }
}

QStringList Jobs::activity() const
{
    QStringList titles;
    for (const auto& [job, state] : m_pending) {
        if (!state->title.isEmpty() && state->isWanted())
            titles << state->title;
    }
    return titles;
}

void Jobs::deliver()
{
    // A few milliseconds at a time, so that input and painting get their turn.
    for (const Stopwatch turn; turn.milliseconds() < 3;) {
        const std::optional<JobEvent> event = m_threads->events.take();
        if (!event)
            return;
        Job::State& state = *m_pending.at(event->job);
        const auto* failure = std::get_if<Failure>(&event->content);
        if (failure || std::holds_alternative<JobEvent::Done>(event->content)) {
            const Job::State ended = std::move(state);
            m_pending.erase(event->job);
            if (ended.isWanted() && !failure)
                ended.done();
            else if (ended.isWanted() && ended.failed)
                ended.failed(*failure);
            if (!ended.title.isEmpty())
                emit activityChanged();
        } else if (!state.isWanted()) {
            continue;
        } else if (const auto* note = std::get_if<JobEvent::Note>(&event->content)) {
            if (state.listener.noted)
                state.listener.noted(note->severity, toQt(note->text));
            else
                emit noted(note->severity, toQt(note->text));
        } else {
            const RunListener& listener = state.listener;
            passOn<RunInfo>(*event, listener.started) || passOn<JobEvent::Batch>(*event, listener.measured) ||
                passOn<Progress>(*event, listener.progressed) || passOn<Result>(*event, listener.finished);
        }
    }
    QTimer::singleShot(1, this, &Jobs::deliver);
}

} // namespace ndtune
