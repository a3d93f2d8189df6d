#pragma once

#include "engine/base/files.h"
#include "engine/remote/frames.h"

#include <atomic>
#include <mutex>

namespace ndtune {

/// The runner's end of the protocol. It takes the standard streams for itself, and points descriptor 1 at standard
/// error, where a kernel's printf does no harm. When the tuner is gone, the process ends.
class Channel {
public:
    Channel();

    int input() const { return m_input.get(); }
    int output() const { return m_output.get(); }

    /// Absent at the end of the input. Throws Error for garbage.
    std::optional<Request> receive();

    // These may be called from any thread, and keep their order.
    /// Whether input has come since the last call.
    bool takeActivity() { return m_active.exchange(false); }
    void send(const Reply& reply);
    /// Outcomes are buffered, since a write for each would cost as much as a short launch.
    void hold(Outcome outcome);
    void flush();

private:
    void write(std::string_view bytes);
    std::string takeHeld();

    Descriptor m_input;
    Descriptor m_output;
    FrameDecoder m_decoder;
    std::atomic<bool> m_active = false;
    std::mutex m_mutex;
    message::Outcomes m_held;
};

} // namespace ndtune
