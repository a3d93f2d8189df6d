#include "engine/qt/jobevents.h"

#include <utility>

namespace ndtune {

void JobEventQueue::put(JobEvent event)
{
    std::unique_lock lock(m_mutex);
    if (std::holds_alternative<Progress>(event.content) && !m_events.empty() && m_events.back().job == event.job &&
        std::holds_alternative<Progress>(m_events.back().content))
        m_events.pop_back();
    m_events.push_back(std::move(event));
    wakeReader(lock);
}

void JobEventQueue::put(std::uint64_t job, const Measurement& measurement)
{
    std::unique_lock lock(m_mutex);
    // A waiting progress report stays last, where the next one replaces it.
    auto end = m_events.end();
    if (end != m_events.begin() && std::holds_alternative<Progress>(std::prev(end)->content))
        --end;
    JobEvent::Batch* batch = nullptr;
    if (end != m_events.begin() && std::prev(end)->job == job)
        batch = std::get_if<JobEvent::Batch>(&std::prev(end)->content);
    if (batch && batch->size() < maxBatch)
        batch->push_back(measurement);
    else
        m_events.insert(end, JobEvent{job, JobEvent::Batch{measurement}});
    wakeReader(lock);
}

std::optional<JobEvent> JobEventQueue::take()
{
    const std::lock_guard lock(m_mutex);
    if (m_events.empty()) {
        m_readerAwake = false;
        return std::nullopt;
    }
    JobEvent event = std::move(m_events.front());
    m_events.pop_front();
    return event;
}

void JobEventQueue::wakeReader(std::unique_lock<std::mutex>& lock)
{
    const bool wasAwake = std::exchange(m_readerAwake, true);
    lock.unlock();
    if (!wasAwake)
        m_wake();
}

} // namespace ndtune
