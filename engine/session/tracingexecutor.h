#pragma once

#include "engine/session/hazardcheck.h"
#include "engine/session/runnerexecutor.h"

namespace ndtune {

/// A runner's launches, with what the analyser adds to their checks: padding is not compared, and a checked launch that
/// passes but has a hazard fails with Status::Hazard.
class TracingExecutor : public RunnerExecutor {
public:
    /// Each configuration of a batch of up to `maxTracedBatch` launches is traced. Those of larger ones are only
    /// screened.
    TracingExecutor(RunnerClient& runner, const TuningUnit& unit, const Configuration& origin, double timeoutSeconds,
                    std::size_t maxTracedBatch, const std::stop_token& stop);

    void launch(std::span<const Launch> batch, const Receiver& receive, const std::stop_token& stop) override;

protected:
    UnitAnalysis m_analysis;
    HazardCheck m_hazards{m_analysis};
    bool m_isCaptured;
    std::optional<std::string> m_programsHazard; ///< of a captured launch as the program made it

private:
    std::size_t m_maxTracedBatch;
};

} // namespace ndtune
