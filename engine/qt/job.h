#pragma once

#include "engine/qt/noslots.h"
#include "engine/search/observer.h"

#include <QObject>
#include <QPointer>
#include <QString>

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

namespace ndtune {

/// Why a job has no result.
struct Failure {
    QString message;
    bool stopped = false;
    bool badInput = false;
};

using OnFailure = std::function<void(const Failure&)>;

/// What a job on a device reports while it works. Each part may be empty.
struct RunListener {
    std::function<void(const RunInfo&)> started;
    std::function<void(const std::vector<Measurement>&)> measured;
    std::function<void(const Progress&)> progressed;
    std::function<void(const Result&)> finished;
    /// In place of Jobs::noted.
    std::function<void(Severity, const QString&)> noted;
};

/// The handle of work on another thread. Destroying it, or assigning another job to it, stops the work and drops its
/// result: none of its callbacks runs afterwards.
class [[nodiscard]] Job {
public:
    /// Lives on the window's thread, for as long as the work waits or runs.
    struct State {
        QString title;
        std::function<void()> done;
        OnFailure failed;
        RunListener listener;
        std::stop_source stop;
        std::optional<QPointer<QObject>> receiver;
        bool dropped = false;

        bool isWanted() const { return !dropped && (!receiver || *receiver); }
    };

    Job() = default;
    explicit Job(std::weak_ptr<State> state) : m_state(std::move(state)) {}
    Job(Job&& other) noexcept = default;
    Job& operator=(Job&& other) noexcept;
    ~Job();

    /// False once its last callback begins.
    bool isPending() const { return !m_state.expired(); }
    /// Asks the work to end early. Its callbacks still run; work that has not begun fails as stopped.
    void stop() const;
    /// Gives up the handle, for work that must complete, such as a save. Its callbacks run while `receiver` lives.
    void detach(QObject* receiver);

private:
    void drop();

    std::weak_ptr<State> m_state;
};

} // namespace ndtune
