#pragma once

#include "engine/opencl/verifier.h"

#include <functional>

namespace ndtune {

/// Finds out what the stages of a scope do to their memory.
class Surveyor {
public:
    using Action = std::function<void()>;

    Surveyor(const Context& context, Comparer& comparer, Pipeline& pipeline, const Scope& scope);

    /// Of the launch that has just been made.
    LaunchSurvey survey(const CheckPlan& plan);

    /// `restore` puts the inputs back, and `launch` runs the scope on the memory as it is.
    std::vector<std::uint64_t> probe(Probe probe, const std::vector<std::uint64_t>& memory, const Action& restore,
                                     const Action& launch);

private:
    Memory& usedMemory(std::uint64_t index) const;
    std::uint64_t countOverwrites(Memory& memory, const Action& launch);
    std::uint64_t countSensitiveOutputs(Probe probe, const std::vector<std::uint64_t>& inputs, const Action& restore,
                                        const Action& launch);
    void clearMostOf(Memory& memory);
    void scatterExtremes(Memory& memory, std::uint64_t count);

    const Context& m_context;
    Comparer& m_comparer;
    Pipeline& m_pipeline;
    Scope m_scope;
    std::map<std::size_t, bool> m_mayBeWritten; ///< by the index of each memory that the stages use
};

} // namespace ndtune
