#include "engine/program/earlyanalysis.h"

#include "engine/session/loading.h"
#include "engine/session/rewritestage.h"
#include "engine/session/runexplainer.h"

#include <algorithm>

namespace ndtune {

namespace {

/// Each holds a few copies of a launch's buffers.
constexpr unsigned maxAnalysisThreads = 4;

/// Asks what a search asks, and drops the answers.
void analyseLaunch(const EarlyAnalysis::Launch& launch, const std::stop_token& stop)
{
    try {
        const TuningUnit unit{loadTarget({launch.problemPath}), launch.device, {0, 1}, {}};
        const RewritableStage stage(unit, {}, {.kinds = allRewriteKinds()}, stop);
        if (!stage.kernel().facts.dependsOnGroup())
            localSizeModel(unit, {.device = launch.device}, stop);
    } catch (const std::exception&) {
        // The search meets the same trouble, and reports it.
    }
}

} // namespace

EarlyAnalysis::EarlyAnalysis(std::vector<Launch> launches) : m_launches(std::move(launches))
{
    const unsigned threads = std::clamp(std::thread::hardware_concurrency() / 2, 1U, maxAnalysisThreads);
    while (m_workers.size() < std::min<std::size_t>(threads, m_launches.size())) {
        m_workers.emplace_back([this](const std::stop_token& stop) {
            for (std::size_t index = m_next++; index < m_launches.size() && !stop.stop_requested(); index = m_next++)
                analyseLaunch(m_launches[index], stop);
        });
    }
}

} // namespace ndtune
