#include "engine/runner/watchdog.h"

#include "engine/base/stopwatch.h"

#include <atomic>
#include <csignal>
#include <utility>

#include <poll.h>
#include <unistd.h>

namespace ndtune {

namespace {

constexpr int tickMilliseconds = 20;
constexpr double longestTickSeconds = 0.2;
constexpr int ticksPerHeartbeat = 1000 / tickMilliseconds;
/// Parallel builds that make no progress for this share of the limit are given up and made one at a time, so that the
/// full wait is spent only where the culprit is known.
constexpr double parallelBuildShare = 0.1;

/// What a signal handler may read.
struct Suspect {
    std::atomic<int> output = -1;
    std::atomic<int> launch = -1;
    std::atomic<int> stage = 0;
    std::atomic<int> activity = message::Fault::Other;
    std::atomic<int> makingReference = 0;
    std::atomic_flag reported;
} suspect;

[[noreturn]] void reportAndExit(int signal)
{
    // Several of a CPU device's threads may crash at once, and only the first reports.
    while (suspect.reported.test_and_set())
        ::pause();
    const FaultFrame bytes =
        frame(message::Fault{signal, suspect.launch, suspect.stage, suspect.activity, suspect.makingReference});
    writeAll(suspect.output, {bytes.data(), bytes.size()});
    ::_exit(1);
}

} // namespace

Watchdog::Watchdog(Channel& channel)
    : m_channel(channel), m_thread([this](const std::stop_token& stop) { watch(stop); })
{
    suspect.output = channel.output();
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
        std::signal(signal, reportAndExit);
}

void Watchdog::setBuildLimit(double seconds)
{
    const std::lock_guard lock(m_mutex);
    m_buildLimit = seconds;
}

void Watchdog::begin(double launchLimitSeconds)
{
    blame(-1);
    enter(Activity::Other, 0);
    const std::lock_guard lock(m_mutex);
    m_busy = true;
    m_launchLimit = launchLimitSeconds;
}

void Watchdog::end()
{
    blame(-1);
    const std::lock_guard lock(m_mutex);
    m_busy = false;
}

void Watchdog::blame(int launch)
{
    suspect.launch = launch;
}

void Watchdog::enter(Activity activity, std::size_t stage)
{
    const std::lock_guard lock(m_mutex);
    suspect.activity = activity == Activity::Build            ? message::Fault::Build
                       : activity == Activity::ParallelBuilds ? message::Fault::ParallelBuilds
                       : activity == Activity::Launch         ? message::Fault::Launch
                                                              : message::Fault::Other;
    suspect.stage = static_cast<int>(stage);
    m_entered = true;
    m_hasStarted = nullptr;
}

void Watchdog::awaitStart(std::function<bool()> hasStarted)
{
    const std::lock_guard lock(m_mutex);
    m_hasStarted = std::move(hasStarted);
}

void Watchdog::makingReference(bool making)
{
    suspect.makingReference = making ? 1 : 0;
}

bool Watchdog::isOverdue(double elapsedSeconds)
{
    if (m_hasStarted && m_hasStarted()) {
        m_hasStarted = nullptr;
        m_entered = true;
    }
    m_elapsed = std::exchange(m_entered, false) ? 0 : m_elapsed + elapsedSeconds;
    if (suspect.activity == message::Fault::ParallelBuilds)
        return m_elapsed > m_buildLimit * parallelBuildShare;
    if (suspect.activity == message::Fault::Build || m_hasStarted)
        return m_elapsed > m_buildLimit;
    const bool running = suspect.activity == message::Fault::Launch;
    return m_elapsed > (running && m_launchLimit > 0 ? m_launchLimit : stepLimitSeconds);
}

void Watchdog::watch(const std::stop_token& stop)
{
    for (int tick = 0; !stop.stop_requested(); tick = (tick + 1) % ticksPerHeartbeat) {
        const Stopwatch waited;
        pollfd input{m_channel.input(), POLLRDHUP, 0};
        if (::poll(&input, 1, tickMilliseconds) > 0)
            ::_exit(0);
        std::unique_lock lock(m_mutex);
        const bool busy = m_busy;
        if (busy && isOverdue(std::min(waited.seconds(), longestTickSeconds))) {
            m_channel.flush();
            if (m_hasStarted)
                suspect.activity = message::Fault::Specialise;
            reportAndExit(0);
        }
        lock.unlock();
        // Heartbeats go out while a large file comes in too, for a link that buffers much and delivers slowly.
        if (tick == 0 && (m_channel.takeActivity() || busy))
            m_channel.send(message::Heartbeat());
        else if (busy)
            m_channel.flush();
    }
}

} // namespace ndtune
