#include "engine/session/tracingexecutor.h"

#include "engine/session/capturetarget.h"

namespace ndtune {

TracingExecutor::TracingExecutor(RunnerClient& runner, const TuningUnit& unit, const Configuration& origin,
                                 double timeoutSeconds, std::size_t maxTracedBatch, const std::stop_token& stop)
    : RunnerExecutor(runner, unit, origin, timeoutSeconds), m_analysis(unit, stop),
      m_isCaptured(isCapturedProblem(unit.problem->path)), m_maxTracedBatch(maxTracedBatch)
{
    try {
        m_selection.padding = m_analysis.paddingMasks(origin.parameters);
        m_programsHazard = m_isCaptured ? m_hazards.find(origin) : std::nullopt;
        if (m_programsHazard)
            m_hazards.tolerate(origin);
    } catch (const InputError&) {
        // The origin's sizes cannot be worked out. Its launch says so, and other parameters may still work.
    } catch (const Stopped&) {
        // No launch will be made.
    }
}

void TracingExecutor::launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop)
{
    // Before the launches, since a trace would disturb the times of a CPU device.
    std::vector<std::optional<std::string>> hazards(batch.size());
    for (std::size_t place = 0; place < batch.size(); ++place) {
        const Configuration& configuration = batch[place].configuration;
        try {
            if (batch[place].check && m_selection.reference && configuration != m_selection.reference)
                hazards[place] =
                    batch.size() <= m_maxTracedBatch ? m_hazards.find(configuration) : m_hazards.screen(configuration);
        } catch (const InputError&) {
            // The launch reports it.
        } catch (const Stopped&) {
            return;
        }
    }
    auto hazard = hazards.begin();
    const auto amend = [&](Outcome outcome) {
        if (const auto& found = *hazard++; found && outcome.status == Status::Ok) {
            outcome.status = Status::Hazard;
            outcome.detail = *found;
        }
        receive(outcome);
    };
    RunnerExecutor::launch(batch, amend, stop);
}

} // namespace ndtune
