#pragma once

#include "engine/opencl/pipeline.h"

namespace ndtune {

/// Runs the stages of a scope, each time on the memory that the stages before them leave.
class ScopeRunner {
public:
    ScopeRunner(const Context& context, ProgramCache& programs, Monitor& monitor, const Problem& problem);

    const Scope& scope() const { return m_scope; }
    void select(const Scope& scope);

    /// The pipeline with these parameters, whose buffers have guards or lack them.
    Pipeline& pipelineFor(const Values& parameters, bool guarded);
    /// The last that was asked for, or null.
    Pipeline* pipeline() { return m_pipeline ? &*m_pipeline : nullptr; }

    /// Builds the scope's stages for a configuration, and gives every stage its size.
    Choice bind(const Configuration& configuration);

    // These follow `bind`.
    void restoreInputs();
    void evictCaches();
    /// Without `whole`, the last stage makes only its timed launch.
    std::vector<Stage::Timing> run(const Choice& choice, bool whole);
    void runAtOwnSizes(std::size_t first, std::size_t end);

private:
    const Context& m_context;
    ProgramCache& m_programs;
    Monitor& m_monitor;
    const Problem& m_problem;
    Scope m_scope;
    std::optional<Pipeline> m_pipeline;
    bool m_guarded = false;
    bool m_hasInputs = false; ///< the memory keeps what the earlier stages leave with the present parameters
    cl::Buffer m_evictionBuffer;
};

} // namespace ndtune
