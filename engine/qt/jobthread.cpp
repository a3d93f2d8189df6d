#include "engine/qt/jobthread.h"

namespace ndtune {

JobThread::JobThread() : m_thread([this](const std::stop_token& closing) { serve(closing); }) {}

JobThread::~JobThread() = default;

void JobThread::post(Job job)
{
    const std::lock_guard lock(m_mutex);
    m_jobs.push_back(std::move(job));
    m_posted.notify_one();
}

void JobThread::serve(const std::stop_token& closing)
{
    std::unique_lock lock(m_mutex);
    while (m_posted.wait(lock, closing, [this] { return !m_jobs.empty(); })) {
        Job job = std::move(m_jobs.front());
        m_jobs.pop_front();
        lock.unlock();
        job();
        job = nullptr;
        lock.lock();
    }
}

} // namespace ndtune
