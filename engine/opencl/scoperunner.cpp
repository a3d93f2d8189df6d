#include "engine/opencl/scoperunner.h"

#include <algorithm>

namespace ndtune {

ScopeRunner::ScopeRunner(const Context& context, ProgramCache& programs, Monitor& monitor, const Problem& problem)
    : m_context(context), m_programs(programs), m_monitor(monitor), m_problem(problem)
{
}

void ScopeRunner::select(const Scope& scope)
{
    if (scope.first >= scope.end || scope.end > m_problem.stages.size())
        throw Error("the problem has no such stages");
    m_scope = scope;
    m_hasInputs = false;
}

Pipeline& ScopeRunner::pipelineFor(const Values& parameters, bool guarded)
{
    if (!m_pipeline || m_guarded != guarded) {
        m_pipeline.emplace(m_context, m_programs, m_monitor, m_problem, guarded);
        m_guarded = guarded;
    }
    if (m_pipeline->setParameters(parameters))
        m_hasInputs = false;
    return *m_pipeline;
}

Choice ScopeRunner::bind(const Configuration& configuration)
{
    Pipeline& pipeline = pipelineFor(configuration.parameters, true);
    for (std::size_t index = m_scope.first; index < m_scope.end; ++index)
        pipeline.stage(index);
    Choice choice{{}, pipeline.ownSizes().lws, pipeline.ownSizes().wbsm};
    applySizes(m_problem, m_scope, configuration, choice);
    return choice;
}

void ScopeRunner::restoreInputs()
{
    if (!m_hasInputs) {
        m_pipeline->forEachMemory(&Memory::reset);
        runAtOwnSizes(0, m_scope.first);
        m_pipeline->forEachMemory(&Memory::keep);
        m_hasInputs = true;
    }
    m_pipeline->forEachMemory(&Memory::restore);
}

void ScopeRunner::evictCaches()
{
    // Drivers may report only the first level of cache.
    const DeviceInfo& device = m_context.info;
    const std::size_t bytes =
        std::min(std::max<std::uint64_t>(2 * device.cacheBytes, 128 << 20), device.maxAllocationBytes / 2) / 8 * 8;
    if (m_evictionBuffer() == nullptr)
        m_evictionBuffer = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, bytes);
    m_context.queue.enqueueCopyBuffer(m_evictionBuffer, m_evictionBuffer, 0, bytes / 2, bytes / 2);
}

std::vector<Stage::Timing> ScopeRunner::run(const Choice& choice, bool whole)
{
    std::vector<Stage::Timing> timings;
    for (std::size_t index = m_scope.first; index < m_scope.end; ++index) {
        Stage* stage = m_pipeline->stage(index);
        timings.push_back(stage != nullptr
                              ? stage->run(choice.lws[index], choice.wbsm[index], whole || index + 1 < m_scope.end)
                              : Stage::Timing());
    }
    return timings;
}

void ScopeRunner::runAtOwnSizes(std::size_t first, std::size_t end)
{
    for (std::size_t index = first; index < end; ++index) {
        if (Stage* stage = m_pipeline->stage(index))
            stage->run(m_pipeline->ownSizes().lws[index], 0, true);
    }
}

} // namespace ndtune
