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

/// A runner that is started when it is needed, and again after each death, with its problem as before. Calls throw
/// Error, InputError, WorkFailed, DeviceLost or Stopped.
class RunnerClient {
public:
    RunnerClient(std::vector<std::string> command, Link::OutputHandler onOutput);

    const message::Devices& devices(const std::stop_token& stop);
    /// What the following calls are about.
    void open(std::size_t device, std::shared_ptr<const Problem> problem);
    void setBuildLimit(double seconds) { m_buildLimitSeconds = seconds; }

    std::vector<StageFacts> describe(const Values& parameters, const std::stop_token& stop);
    message::Selection select(const Scope& scope, const Configuration& origin, double timeoutSeconds);
    /// As Executor::launch. It updates the selection's reference where the origin cannot give one.
    void launch(message::Selection& selection, std::span<const Launch> batch, const Executor::Receiver& receive,
                const std::stop_token& stop);
    std::vector<BufferStates> inspect(const message::Inspect& request, const std::stop_token& stop);
    PassReport pass(const message::RunPass& request, const std::stop_token& stop);

    ExecutorTraits traits() const { return m_traits; }

private:
    struct Batch;

    void connect(const std::stop_token& stop);
    bool prepare(const Request* follower, const std::stop_token& stop);
    template <typename Answer>
    Answer expect(Reply reply, double timeoutSeconds) const;
    template <typename Answer>
    Answer call(const Request& request, double timeoutSeconds, const std::stop_token& stop);
    void attempt(Batch& batch, const std::stop_token& stop);
    bool bearsReference(const Batch& suspect, const std::stop_token& stop);
    void weighLoss(Batch& batch, const LinkLost& lost, const std::stop_token& stop);
    Outcome outcomeOf(const message::Fault& fault, double timeoutSeconds) const;

    std::vector<std::string> m_command;
    Link::OutputHandler m_onOutput;
    std::optional<message::Devices> m_devices;
    ExecutorTraits m_traits;
    std::size_t m_device = 0;
    std::shared_ptr<const Problem> m_problem;
    double m_buildLimitSeconds = stepLimitSeconds;
    std::uint64_t m_selections = 0;

    // What the running process has.
    std::unique_ptr<Link> m_link;
    std::set<std::string> m_sent;
    std::uint64_t m_sentBytes = 0;
    std::string m_opened;
};

} // namespace ndtune
