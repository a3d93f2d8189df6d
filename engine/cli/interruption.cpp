#include "engine/cli/interruption.h"

#include "engine/base/stopwatch.h"

#include <optional>

#include <unistd.h>

namespace ndtune {

Interruption::Interruption()
{
    sigemptyset(&m_signals);
    sigaddset(&m_signals, SIGINT);
    sigaddset(&m_signals, SIGTERM);
    ::pthread_sigmask(SIG_BLOCK, &m_signals, &m_previous);
    m_thread = std::thread([this] {
        std::optional<Stopwatch> sinceFirst;
        for (int signal = 0; ::sigwait(&m_signals, &signal) == 0 && !m_ending;) {
            // Tools such as timeout send one request twice: to the process, and to its group.
            if (sinceFirst && sinceFirst->seconds() > 0.5)
                ::_exit(128 + signal);
            if (!sinceFirst)
                sinceFirst.emplace();
            m_status = 128 + signal;
            m_source.request_stop();
        }
    });
}

Interruption::~Interruption()
{
    m_ending = true;
    ::pthread_kill(m_thread.native_handle(), SIGINT);
    m_thread.join();
    if (m_status == 0)
        ::pthread_sigmask(SIG_SETMASK, &m_previous, nullptr);
}

} // namespace ndtune
