#pragma once

#include "engine/remote/runnerclient.h"
#include "engine/session/subject.h"

namespace ndtune {

/// A subject's launches, made by a runner that has its problem open.
class RunnerExecutor : public Executor {
public:
    RunnerExecutor(RunnerClient& runner, const Subject& subject, const Configuration& origin, double timeoutSeconds)
        : m_runner(runner), m_subject(subject), m_selection(runner.select(subject.scope, origin, timeoutSeconds))
    {
    }

    void launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop) override
    {
        m_runner.launch(m_selection, batch, receive, stop);
    }
    ExecutorTraits traits() const override { return m_runner.traits(); }
    std::vector<StageLaunch> stages(const Configuration& configuration) const override
    {
        return m_subject.launchesOf(configuration);
    }

private:
    RunnerClient& m_runner;
    const Subject& m_subject;
    message::Selection m_selection;
};

} // namespace ndtune
