#include "engine/qt/jobthread.h"

namespace ndtune {

JobThread::JobThread() : m_thread([this](const std::stop_token& closing) { serve(closing); }) {}

JobThread::~JobThread() = default;

void JobThread::post(Task task)
{
    const std::lock_guard lock(m_mutex);
    m_tasks.push_back(std::move(task));
    m_posted.notify_one();
}

void JobThread::serve(const std::stop_token& closing)
{
    std::unique_lock lock(m_mutex);
    while (m_posted.wait(lock, closing, [this] { return !m_tasks.empty(); })) {
        Task task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        task();
        task = nullptr;
        lock.lock();
    }
}

} // namespace ndtune
