#include "engine/qt/mailbox.h"

#include <utility>

namespace ndtune {

void Mailbox::put(Letter letter)
{
    std::unique_lock lock(m_mutex);
    if (std::holds_alternative<Progress>(letter.content) && !m_letters.empty() && m_letters.back().job == letter.job &&
        std::holds_alternative<Progress>(m_letters.back().content))
        m_letters.pop_back();
    m_letters.push_back(std::move(letter));
    wakeReader(lock);
}

void Mailbox::put(JobId job, const Measurement& measurement)
{
    std::unique_lock lock(m_mutex);
    // A waiting progress report stays last, where the next one replaces it.
    auto end = m_letters.end();
    if (end != m_letters.begin() && std::holds_alternative<Progress>(std::prev(end)->content))
        --end;
    Letter::Batch* batch = nullptr;
    if (end != m_letters.begin() && std::prev(end)->job == job)
        batch = std::get_if<Letter::Batch>(&std::prev(end)->content);
    if (batch && batch->size() < maxBatch)
        batch->push_back(measurement);
    else
        m_letters.insert(end, Letter{job, Letter::Batch{measurement}});
    wakeReader(lock);
}

std::optional<Letter> Mailbox::take()
{
    const std::lock_guard lock(m_mutex);
    if (m_letters.empty()) {
        m_readerAwake = false;
        return std::nullopt;
    }
    Letter letter = std::move(m_letters.front());
    m_letters.pop_front();
    return letter;
}

void Mailbox::wakeReader(std::unique_lock<std::mutex>& lock)
{
    const bool wasAwake = std::exchange(m_readerAwake, true);
    lock.unlock();
    if (!wasAwake)
        m_wake();
}

} // namespace ndtune
