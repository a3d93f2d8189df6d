#pragma once

#include "engine/qt/job.h"
#include "engine/session/session.h"

#include <QObject>
#include <QString>
#include <QStringList>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <type_traits>
#include <utility>

namespace ndtune {

/// What a job on a device may use.
struct DeviceContext {
    Session& session;
    RunObserver& observer;
    std::stop_token stop;
    DeviceChoice choice;
};

struct DeviceJob {
    QString title;           ///< for the status bar: "Tuning blur"
    bool needsDevice = true; ///< false for a recorded space, which then waits for no device's jobs
    RunListener listener;
};

/// Each is a thread that runs its jobs in order, so that a slow kind of work holds up no other.
enum class Worker { Files, Views, Analysis };

/// The window's only way to other threads. Work must capture values alone. `done` gets what the work returns and
/// `failed`, which may be empty, what it throws. Both run on this object's thread.
class Jobs : public QObject {
    Q_OBJECT

public:
    Jobs();
    /// Completes the jobs on files and stops the rest. No further callback runs.
    ~Jobs() override;

    /// Queues `work()` or `work(std::stop_token)`.
    template <typename Work, typename Done>
    Job run(Worker worker, Work work, Done done, OnFailure failed)
    {
        if constexpr (!std::is_invocable_v<Work, const std::stop_token&>) {
            return run(
                worker, [work = std::move(work)](const std::stop_token&) { return work(); }, std::move(done),
                std::move(failed));
        } else {
            auto [task, finish] = join<const std::stop_token&>(std::move(work), std::move(done));
            return post(worker, std::move(task), {.done = std::move(finish), .failed = std::move(failed)});
        }
    }

    /// Queues `work(DeviceContext&)`. A device runs one job at a time, so that none disturbs another's times.
    template <typename Work, typename Done>
    Job onDevice(DeviceJob job, Work work, Done done, OnFailure failed)
    {
        auto [task, finish] = join<DeviceContext&>(std::move(work), std::move(done));
        return post(job.needsDevice, std::move(task),
                    {std::move(job.title), std::move(finish), std::move(failed), std::move(job.listener)});
    }

    /// For the jobs queued from now on.
    void setDevice(const DeviceChoice& choice) { m_choice = choice; }
    const DeviceChoice& device() const { return m_choice; }
    /// The next job gets a new runner, which sees drivers installed since the last one started.
    void restartRunner();
    void stopDeviceJobs();
    /// The titles of the devices' jobs, the oldest first.
    QStringList activity() const;
    bool isIdle() const { return m_pending.empty(); }

signals:
    void noted(ndtune::Severity severity, const QString& text);
    void activityChanged();

private:
    class Threads;

    /// Two functions that share the place of the result.
    template <typename Argument, typename Work, typename Done>
    static std::pair<std::function<void(Argument)>, std::function<void()>> join(Work work, Done done)
    {
        using Returned = std::invoke_result_t<Work, Argument>;
        if constexpr (std::is_void_v<Returned>) {
            return {std::move(work), std::move(done)};
        } else {
            const auto result = std::make_shared<std::optional<Returned>>();
            return {[result, work = std::move(work)](Argument argument) { result->emplace(work(argument)); },
                    [result, done = std::move(done)] { done(std::move(**result)); }};
        }
    }

    Job post(Worker worker, std::function<void(const std::stop_token&)> work, Job::State state);
    Job post(bool needsDevice, std::function<void(DeviceContext&)> work, Job::State state);
    void deliver();

    DeviceChoice m_choice;
    std::uint64_t m_lastJob = 0;
    std::map<std::uint64_t, std::shared_ptr<Job::State>> m_pending;
    std::stop_source m_closing;
    std::unique_ptr<Threads> m_threads;
};

} // namespace ndtune
