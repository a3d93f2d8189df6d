#pragma once

#include "engine/remote/childprocess.h"
#include "engine/remote/frames.h"

#include <deque>
#include <functional>
#include <stop_token>

namespace ndtune {

/// A runner ended, fell silent or sent what cannot be read.
class LinkLost : public Error {
public:
    LinkLost(const std::string& message, bool killed) : Error(message), m_killed(killed) {}

    /// A signal ended the process, where otherwise the way to it may have broken.
    bool killed() const { return m_killed; }

private:
    bool m_killed;
};

/// The connection to one runner process. Calls throw LinkLost, Stopped, or Error where the other side is no runner of
/// this version. After any of those the link is of no further use.
class Link {
public:
    /// Gets each line of the runner's standard error, where a kernel's printf lands too.
    using OutputHandler = std::function<void(const std::string&)>;

    Link(const std::vector<std::string>& command, OutputHandler onOutput);

    /// Waits for the runner's greeting, which on a cluster may take as long as the queue does. A wait of more than a
    /// few seconds is reported to `onWait`.
    void greet(const OutputHandler& onWait, const std::stop_token& stop);
    void send(const Request& request, const std::stop_token& stop);
    /// The next reply that is not a Heartbeat.
    Reply receive(const std::stop_token& stop);

private:
    /// Waits briefly for traffic, writes some of `outgoing`, and returns what was read.
    std::string exchange(std::string_view& outgoing, const std::stop_token& stop);
    void readErrors();
    std::size_t relayStrayLines();
    [[noreturn]] void lose();

    std::string m_name;
    ChildProcess m_child;
    OutputHandler m_onOutput;
    FrameDecoder m_decoder;
    bool m_errorsOpen = true;
    std::string m_partialLine;
    std::deque<std::string> m_lastLines;
};

} // namespace ndtune
