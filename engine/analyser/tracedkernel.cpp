#include "engine/analyser/tracedkernel.h"

#include "engine/analyser/tracearguments.h"
#include "engine/base/format.h"

#include <array>

namespace ndtune {

TracedKernel::TracedKernel(oclgrind::Context& context, TraceMemory& memory, const TracedLaunch& launch)
    : m_context(context), m_launch(launch), m_program(buildForTracing(context, launch)),
      m_code(irHandle(m_program.kernel->getFunction())), m_recorder(m_code, memory, m_log)
{
    constexpr std::uint64_t maxItems = 16384;
    if (volume(localSize()) == 0 || volume(localSize()) > maxItems)
        throw Error(formatText("the analyser runs groups of 1 to {} work-items", maxItems));
    setTracedArguments(*m_program.kernel, launch.arguments, memory);
}

Size3 TracedKernel::localSize() const
{
    std::array<std::size_t, 3> required{};
    m_program.kernel->getRequiredWorkGroupSize(required.data());
    return m_launch.lwsIsAssumed && required[0] != 0 ? Size3{required[0], required[1], required[2]} : m_launch.lws;
}

Size3 TracedKernel::groupCounts() const
{
    Size3 counts = localSize();
    for (std::size_t axis = 0; axis < 3; ++axis)
        counts[axis] = (m_launch.gws[axis] + counts[axis] - 1) / counts[axis];
    return counts;
}

void TracedKernel::withLocalSize(const Size3& lws, const std::function<void()>& use)
{
    driveLaunch(
        m_context, *m_program.kernel, m_launch.dimensions, m_launch.offset, m_launch.gws, lws,
        [this](const MemoryEvent& event) { m_recorder.record(event); },
        [&](const oclgrind::KernelInvocation& invocation) {
            m_invocation = &invocation;
            use();
        });
}

GroupLog TracedKernel::runGroup(const Size3& id, const GroupBudget& budget, const GroupConditions& conditions)
{
    GroupRun run(*m_invocation, m_code, m_recorder, id, conditions);
    GroupLog log = run.run(budget);
    m_spent += run.spent();
    return log;
}

} // namespace ndtune
