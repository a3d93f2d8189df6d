#pragma once

#include "engine/base/stopwatch.h"
#include "engine/opencl/programcache.h"

#include <optional>

namespace ndtune {

/// An idle NVIDIA GPU stamps a launch's start before the host has delivered the kernel, which adds 2 to 8 us and most
/// of a short kernel's noise. A kernel of one work-item, which touches no memory, keeps it busy meanwhile. On other
/// devices this class does nothing.
class LeadIn {
public:
    LeadIn(const Context& context, ProgramCache& programs);

    /// Call it just before the timed launch is enqueued.
    void enqueue(const cl::CommandQueue& queue);
    /// Call it when the timed launch has ended.
    void launchEnded() { m_sinceLaunch = Stopwatch(); }

private:
    cl::Kernel m_kernel;
    std::optional<Stopwatch> m_sinceLaunch;
};

} // namespace ndtune
