#pragma once

#include "engine/analyser/tracegroup.h"
#include "engine/analyser/traceprogram.h"

namespace ndtune {

/// A launch that is ready to run, with the log of the groups that have. Calls throw Error.
class TracedKernel {
public:
    TracedKernel(oclgrind::Context& context, TraceMemory& memory, const TracedLaunch& launch);

    /// Within `use`, runGroup runs groups of that size.
    void withLocalSize(const Size3& lws, const std::function<void()>& use);
    GroupLog runGroup(const Size3& id, const GroupBudget& budget, const GroupConditions& conditions = {});

    const TracedLaunch& launch() const { return m_launch; }
    const KernelCode& code() const { return m_code; }
    TraceLog& log() { return m_log; }
    /// The launch's size, or the one that the kernel requires in place of the driver's choice.
    Size3 localSize() const;
    Size3 groupCounts() const;
    std::uint64_t localBytes() const { return m_program.kernel->getLocalMemorySize(); }
    /// In instructions, by all groups so far.
    std::uint64_t spent() const { return m_spent; }

private:
    oclgrind::Context& m_context;
    const TracedLaunch& m_launch;
    TracedProgram m_program;
    KernelCode m_code;
    TraceLog m_log;
    AccessRecorder m_recorder;
    const oclgrind::KernelInvocation* m_invocation = nullptr;
    std::uint64_t m_spent = 0;
};

} // namespace ndtune
