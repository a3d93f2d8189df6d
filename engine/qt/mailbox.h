#pragma once

#include "engine/qt/engine.h"

#include <deque>
#include <mutex>
#include <variant>

namespace ndtune {

/// What a worker has to tell the window about one job.
struct Letter {
    struct Note {
        Severity severity;
        std::string text;
    };
    struct Returned {
        std::any value;
    };
    using Batch = std::vector<Measurement>;

    JobId job = 0;
    std::variant<RunInfo, Batch, Progress, Result, Note, Returned, Failure> content;
};

/// Carries letters between threads in order. While the reader is busy, measurements join into batches and only the
/// newest progress is kept, so a fast search cannot flood the event loop.
class Mailbox {
public:
    static constexpr std::size_t maxBatch = 512;

    /// `wake` is called by the writer, once each time that the box stops being empty.
    explicit Mailbox(std::function<void()> wake) : m_wake(std::move(wake)) {}

    void put(Letter letter);
    void put(JobId job, const Measurement& measurement);
    std::optional<Letter> take();

private:
    void wakeReader(std::unique_lock<std::mutex>& lock);

    std::function<void()> m_wake;
    std::mutex m_mutex;
    std::deque<Letter> m_letters;
    bool m_readerAwake = false;
};

} // namespace ndtune
