#pragma once

#include "engine/qt/job.h"

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ndtune {

/// What a worker thread reports about one job.
struct JobEvent {
    struct Note {
        Severity severity;
        std::string text;
    };
    struct Done {};
    using Batch = std::vector<Measurement>;

    std::uint64_t job = 0;
    std::variant<RunInfo, Batch, Progress, Result, Note, Done, Failure> content;
};

/// Carries events between threads in order. While the reader is busy, measurements join into batches and only the
/// newest progress is kept, so a fast search cannot flood the event loop.
class JobEventQueue {
public:
    static constexpr std::size_t maxBatch = 512;

    /// `wake` is called by the writer, once each time that the queue stops being empty.
    explicit JobEventQueue(std::function<void()> wake) : m_wake(std::move(wake)) {}

    void put(JobEvent event);
    void put(std::uint64_t job, const Measurement& measurement);
    std::optional<JobEvent> take();

private:
    void wakeReader(std::unique_lock<std::mutex>& lock);

    std::function<void()> m_wake;
    std::mutex m_mutex;
    std::deque<JobEvent> m_events;
    bool m_readerAwake = false;
};

} // namespace ndtune
