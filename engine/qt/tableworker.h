#pragma once

#include <QObject>
#include <QPointer>
#include <QThreadPool>

#include <functional>
#include <memory>
#include <optional>

namespace ndtune {

/// Does work on tables in order, on a thread of its own, so that neither the window nor a search holds it up.
class TableWorker : public QObject {
public:
    using Failed = std::function<void(const QString& cause)>;

    TableWorker() { m_thread.setMaxThreadCount(1); }
    /// Finishes what was asked for: it may be a save.
    ~TableWorker() override { m_thread.waitForDone(); }

    /// `done` gets what `work` returns, or `failed` what it throws, on this thread and only while `receiver` lives.
    template <typename Work, typename Done>
    void run(QObject* receiver, Work work, Done done, Failed failed)
    {
        const auto result = std::make_shared<std::optional<decltype(work())>>();
        start(
            receiver, [result, work = std::move(work)] { result->emplace(work()); },
            [result, done = std::move(done)] { done(std::move(**result)); }, std::move(failed));
    }

    void start(QObject* receiver, std::function<void()> work, std::function<void()> done, Failed failed);

private:
    QThreadPool m_thread;
};

} // namespace ndtune
