#pragma once

#include "engine/opencl/deviceharness.h"
#include "engine/runner/channel.h"

#include <thread>

namespace ndtune {

/// Ends the process, naming what it was doing, when a step overruns its time or crashes, and without a word when the
/// tuner is gone. Meanwhile it sends heartbeats and buffered outcomes. A process has only one, since signal handlers
/// are global.
class Watchdog : public Monitor {
public:
    explicit Watchdog(Channel& channel);

    void setBuildLimit(double seconds);
    /// Brackets a request.
    void begin(double launchLimitSeconds);
    void end();

    void blame(int launch) override;
    void enter(Activity activity, std::size_t stage) override;
    void awaitStart(std::function<bool()> hasStarted) override;
    void makingReference(bool making) override;

private:
    void watch(const std::stop_token& stop);
    bool isOverdue(double elapsedSeconds);

    Channel& m_channel;
    std::mutex m_mutex;
    bool m_busy = false;
    double m_launchLimit = 0;
    double m_buildLimit = stepLimitSeconds;
    /// Counted in the watching thread's own ticks, so that time spent suspended is not held against a launch.
    double m_elapsed = 0;
    bool m_entered = false;
    std::function<bool()> m_hasStarted;
    std::jthread m_thread;
};

} // namespace ndtune
