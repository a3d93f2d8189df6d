#include "engine/qt/job.h"

#include <utility>

namespace ndtune {

Job& Job::operator=(Job&& other) noexcept
{
    if (this != &other) {
        drop();
        m_state = std::move(other.m_state);
    }
    return *this;
}

Job::~Job()
{
    drop();
}

void Job::stop() const
{
    if (const auto state = m_state.lock())
        state->stop.request_stop();
}

void Job::detach(QObject* receiver)
{
    if (const auto state = std::exchange(m_state, {}).lock())
        state->receiver = receiver;
}

void Job::drop()
{
    if (const auto state = m_state.lock()) {
        state->dropped = true;
        state->stop.request_stop();
    }
}

} // namespace ndtune
