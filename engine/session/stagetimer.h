#pragma once

#include "engine/problem/job.h"
#include "engine/session/explaining.h"

namespace ndtune {

/// Builds and times a problem's stages for `explain`, where that is safe and quick. One pass serves all stages.
class StageTimer {
public:
    StageTimer(Session& session, std::shared_ptr<const Problem> problem, const ExplainOptions& options,
               const std::stop_token& stop);

    /// Zeros where nothing is built.
    StageFacts factsOf(std::size_t stage, const Values& parameters, const DeviceInfo& device);
    /// One launch's median time, or 0 with the reason. `untimed` tells whether it is safe to launch.
    double time(std::size_t stage, const Choice& choice, const Explanation& untimed, std::string& whyNot);

private:
    struct Pass {
        std::vector<StageReport> stages;
        std::string failure;
    };

    Pass run(const Choice& choice);

    Session& m_session;
    std::shared_ptr<const Problem> m_problem;
    const ExplainOptions& m_options;
    const std::stop_token& m_stop;
    std::map<Values, std::vector<StageFacts>> m_facts; ///< empty where the buffers are too large to allocate quickly
    std::map<std::pair<Values, std::vector<Size3>>, Pass> m_passes;
};

} // namespace ndtune
