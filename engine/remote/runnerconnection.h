#pragma once

#include "engine/remote/link.h"

#include <memory>
#include <set>

namespace ndtune {

/// The device cannot be reached any more. No candidate is to blame.
class DeviceLost : public Error {
public:
    using Error::Error;
};

/// The runner could not build, allocate or launch what it was asked to.
class WorkFailed : public Error {
public:
    using Error::Error;
};

/// What a runner is to have open.
struct OpenProblem {
    std::size_t device = 0;
    std::shared_ptr<const Problem> problem; ///< null for none
    double buildLimitSeconds = stepLimitSeconds;
    bool likeAcl = false; ///< as in DeviceHarness::open
};

/// A runner process that is started when it is needed, and again after each death, with its problem as before.
class RunnerConnection {
public:
    /// `onOutput` gets the runner's own output, and `onNote` what there is to say of the connection.
    RunnerConnection(std::vector<std::string> command, Link::OutputHandler onOutput, Link::OutputHandler onNote);

    void open(OpenProblem opened) { m_wanted = std::move(opened); }
    const OpenProblem& opened() const { return m_wanted; }
    /// Absent until a runner has answered.
    const std::optional<message::Devices>& devices() const { return m_devices; }
    ExecutorTraits traits() const { return m_traits; }

    /// One request and its replies. Unless it is kept, the runner ends with it: after an exception the link may hold
    /// half a message. Calls throw LinkLost, DeviceLost or Stopped, and whatever a failure to open the problem is.
    class Exchange {
    public:
        explicit Exchange(RunnerConnection& connection) : m_connection(connection) {}
        Exchange(const Exchange&) = delete;
        Exchange& operator=(const Exchange&) = delete;
        ~Exchange();

        void send(const Request& request, const std::stop_token& stop);
        Reply receive(const std::stop_token& stop) { return m_connection.m_link->receive(stop); }
        /// Whether the request itself reached a runner.
        bool wasSent() const { return m_sent; }
        void keep() { m_kept = true; }

    private:
        RunnerConnection& m_connection;
        bool m_sent = false;
        bool m_kept = false;
    };

    /// The reply as the expected type. Throws InputError or WorkFailed for a failure or a fault.
    template <typename Answer>
    Answer expect(Reply reply, double timeoutSeconds = 0) const
    {
        if (auto* answer = std::get_if<Answer>(&reply))
            return std::move(*answer);
        refuse(reply, timeoutSeconds);
    }
    Outcome outcomeOf(const message::Fault& fault, double timeoutSeconds) const;

private:
    [[noreturn]] void refuse(const Reply& reply, double timeoutSeconds) const;
    void start(const std::stop_token& stop);
    void connect(const std::stop_token& stop);
    bool prepare(const Request* follower, const std::stop_token& stop);

    std::vector<std::string> m_command;
    Link::OutputHandler m_onOutput;
    Link::OutputHandler m_onNote;
    std::optional<message::Devices> m_devices;
    ExecutorTraits m_traits;
    OpenProblem m_wanted;

    // What the running process has.
    std::unique_ptr<Link> m_link;
    std::set<std::string> m_sent;
    std::uint64_t m_sentBytes = 0;
    std::string m_opened;
};

} // namespace ndtune
