#pragma once

#include "engine/remote/runnerclient.h"
#include "engine/session/tuningunit.h"

namespace ndtune {

/// A unit's launches, made by a runner that has its problem open.
class RunnerExecutor : public Executor {
public:
    RunnerExecutor(RunnerClient& runner, const TuningUnit& unit, const Configuration& origin, double timeoutSeconds)
        : m_runner(runner), m_unit(unit), m_selection(runner.select(unit.scope, origin, timeoutSeconds))
    {
    }

    void launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop) override
    {
        m_runner.launch(m_selection, batch, receive, stop);
    }
    ExecutorTraits traits() const override { return m_runner.traits(); }
    std::vector<StageLaunch> stages(const Configuration& configuration) const override
    {
        return m_unit.launchesOf(configuration);
    }

protected:
    RunnerClient& m_runner;
    const TuningUnit& m_unit;
    message::Selection m_selection;
};

} // namespace ndtune
