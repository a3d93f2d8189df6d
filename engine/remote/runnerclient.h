#pragma once

#include "engine/remote/failedbuilds.h"
#include "engine/remote/runnerconnection.h"

namespace ndtune {

/// What can be asked of a runner. A request that loses its runner is put to the next one. Calls throw Error,
/// InputError, WorkFailed, DeviceLost or Stopped.
class RunnerClient {
public:
    RunnerClient(std::vector<std::string> command, Link::OutputHandler onOutput, const Link::OutputHandler& onNote);

    const message::Devices& devices(const std::stop_token& stop);
    /// What the following calls are about.
    void open(OpenProblem opened);
    const OpenProblem& opened() const { return m_connection.opened(); }

    std::vector<StageFacts> describe(const Values& parameters, const std::stop_token& stop, bool withResources = false);
    message::Selection select(const Scope& scope, const Configuration& origin, double timeoutSeconds);
    /// As Executor::launch. It updates the selection's reference where the origin cannot give one.
    void launch(message::Selection& selection, std::span<const Launch> batch, const Executor::Receiver& receive,
                const std::stop_token& stop);
    /// Of the launch that last gave the reference output; absent before the selection's first.
    const std::optional<LaunchSurvey>& survey() const { return m_survey; }
    std::vector<std::uint64_t> probe(const message::RunProbe& request, const std::stop_token& stop);
    std::vector<BufferStates> inspect(const message::Inspect& request, const std::stop_token& stop);
    PassReport pass(const message::RunPass& request, const std::stop_token& stop);

    ExecutorTraits traits() const { return m_connection.traits(); }

private:
    struct Batch;

    const Problem& problem() const { return *m_connection.opened().problem; }
    Variables variablesOf(const Values& parameters) const;
    Reply call(const Request& request, const std::stop_token& stop);
    void noteBuildFault(const message::Fault& fault, const Values& parameters);
    std::optional<Outcome> knownFailure(const Batch& batch, const Configuration& configuration) const;
    void attempt(Batch& batch, const std::stop_token& stop);
    void blame(Batch& batch, std::span<const Launch> sent, const message::Fault& fault);
    bool referenceStillRuns(const Batch& suspect, const std::stop_token& stop);
    void handleLoss(Batch& batch, const LinkLost& lost, const std::stop_token& stop);

    RunnerConnection m_connection;
    Link::OutputHandler m_onNote;
    FailedBuilds m_failedBuilds;
    std::uint64_t m_selections = 0;
    std::optional<LaunchSurvey> m_survey;
};

} // namespace ndtune
