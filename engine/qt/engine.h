#pragma once

#include "engine/session/session.h"

#include <QObject>
#include <QString>

#include <any>
#include <functional>
#include <map>
#include <memory>

namespace ndtune {

using JobId = quint64;

/// Why a job has no result.
struct Failure {
    QString message;
    bool stopped = false;
    bool badInput = false;
};

/// What a job on the device's thread may use.
struct DeviceContext {
    Session& session;
    RunObserver& observer;
    std::stop_token stop;
};

/// The window's way into the engine. One thread drives the device and another reads and writes files, so a file opens
/// during a search. Work must capture values only. Its callbacks, like every signal, run on this object's thread.
class Engine : public QObject {
    Q_OBJECT

public:
    using OnFailure = std::function<void(const Failure&)>;

    explicit Engine(QObject* parent = nullptr);
    /// Stops the device's jobs and completes the files'. No further callback runs.
    ~Engine() override;

    /// For the jobs posted from now on.
    void setDevice(const DeviceChoice& choice) { m_choice = choice; }
    /// The next job gets a new runner, which sees drivers installed since the last one started.
    void restartRunner();
    const DeviceChoice& device() const { return m_choice; }

    /// Queues `work(DeviceContext&)` and gives its result to `done`. The title says what the device is doing.
    template <typename Work, typename Done>
    JobId onDevice(const QString& title, Work work, Done done, OnFailure failed)
    {
        return postToDevice(
            title, [work = std::move(work)](DeviceContext& context) { return std::any(work(context)); },
            unpacking<std::invoke_result_t<Work, DeviceContext&>>(std::move(done)), std::move(failed));
    }

    /// Queues `work()` and gives its result to `done`.
    template <typename Work, typename Done>
    JobId onFiles(Work work, Done done, OnFailure failed)
    {
        return postToFiles([work = std::move(work)] { return std::any(work()); },
                           unpacking<std::invoke_result_t<Work>>(std::move(done)), std::move(failed));
    }

    /// A job that has not begun fails as stopped. An unknown id is ignored.
    void stop(JobId job);
    void stopDevice();

    bool isPending(JobId job) const { return m_pending.contains(job); }
    bool isIdle() const { return m_pending.empty(); }
    /// The titles of the device's jobs, the running one first.
    QStringList activity() const;

signals:
    void runStarted(ndtune::JobId job, const ndtune::RunInfo& info);
    void measured(ndtune::JobId job, const std::vector<ndtune::Measurement>& batch);
    void progressed(ndtune::JobId job, const ndtune::Progress& progress);
    void runFinished(ndtune::JobId job, const ndtune::Result& result);
    void noted(ndtune::Severity severity, const QString& text);
    void activityChanged();

    /// Internal: the only call that crosses threads. The values wait in a mailbox.
    void mailArrived();

private:
    using Completion = std::function<void(std::any&)>;
    struct Pending {
        QString title; ///< empty for a file's job
        Completion done;
        OnFailure failed;
        std::stop_source stop;
    };
    class Threads;

    template <typename Outcome, typename Done>
    static Completion unpacking(Done done)
    {
        return [done = std::move(done)](std::any& value) { done(std::move(*std::any_cast<Outcome>(&value))); };
    }
    JobId postToDevice(const QString& title, std::function<std::any(DeviceContext&)> work, Completion done,
                       OnFailure failed);
    JobId postToFiles(std::function<std::any()> work, Completion done, OnFailure failed);
    void deliver();

    DeviceChoice m_choice;
    JobId m_lastJob = 0;
    std::map<JobId, Pending> m_pending;
    std::unique_ptr<Threads> m_threads;
};

} // namespace ndtune
