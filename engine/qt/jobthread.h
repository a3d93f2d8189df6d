#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace ndtune {

/// Runs jobs one after another on a thread of its own.
class JobThread {
public:
    using Task = std::function<void()>;

    JobThread();
    /// Waits for every job posted, so that a save is never cut short.
    ~JobThread();

    void post(Task task);

private:
    void serve(const std::stop_token& closing);

    std::mutex m_mutex;
    std::condition_variable_any m_posted;
    std::deque<Task> m_tasks;
    std::jthread m_thread;
};

} // namespace ndtune
