#pragma once

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace ndtune {

/// Turns the first Ctrl-C or SIGTERM into a stop request, for as long as it lives. A second one ends the process.
/// Make it before any other thread, so that those inherit its signal mask.
class Interruption {
public:
    Interruption();
    ~Interruption();

    std::stop_token token() const { return m_source.get_token(); }
    /// 128 plus the signal, as a shell reports it; 0 where there was none.
    int exitStatus() const { return m_status; }

private:
    sigset_t m_signals{};
    sigset_t m_previous{};
    std::stop_source m_source;
    std::atomic<int> m_status = 0;
    std::atomic<bool> m_ending = false;
    std::thread m_thread;
};

} // namespace ndtune
