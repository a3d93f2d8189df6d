#pragma once

#include "engine/opencl/stage.h"

namespace ndtune {

/// A problem's memory and stages on a device, for one choice of parameters at a time.
class Pipeline {
public:
    Pipeline(const Context& context, ProgramCache& programs, Monitor& monitor, const Problem& problem, bool guarded);

    /// Keeps the memory that the new parameters leave as it was. Returns whether they are new.
    bool setParameters(const Values& parameters);
    /// Every stage at its own size.
    const Choice& ownSizes() const { return m_own; }

    /// Built when it is first asked for. Null where the parameters leave it out.
    Stage* stage(std::size_t index);
    Memory* memory(std::size_t index) { return m_workspace.memory[index].get(); }
    void forEachMemory(void (Memory::*action)());

    /// Wall time since the last call, in building and in making buffers.
    std::pair<double, double> takeSetUpMs() { return {std::exchange(m_buildMs, 0), std::exchange(m_transferMs, 0)}; }

private:
    void checkRoom(const std::vector<MemoryPlan>& plans) const;

    Workspace m_workspace;
    bool m_guarded;
    std::optional<Values> m_parameters;
    Variables m_variables;
    Choice m_own;
    std::vector<std::unique_ptr<Stage>> m_stages;
    double m_buildMs = 0;
    double m_transferMs = 0;
};

} // namespace ndtune
