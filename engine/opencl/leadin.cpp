#include "engine/opencl/leadin.h"

namespace ndtune {

namespace {

constexpr const char* leadInSource = R"(
kernel void ndtune_lead_in(global float* never, int rounds, float value)
{
    for (int i = 0; i < rounds; ++i)
        value = fma(value, 0.999f, 0.25f);
    if (value < 0)
        *never = value;
})";

// The host takes about 15 us to enqueue a launch in a tight loop, and up to 70 us after it has done anything else.
constexpr double tightLoopMs = 0.1;
constexpr cl_int roundsInTightLoop = 13'500; ///< about 30 us
constexpr cl_int roundsAfterPause = 45'000;  ///< about 100 us

} // namespace

LeadIn::LeadIn(const Context& context, ProgramCache& programs)
{
    if (context.info.platform != "NVIDIA CUDA")
        return;
    m_kernel = cl::Kernel(programs.get(leadInSource, ""), "ndtune_lead_in");
    m_kernel.setArg(0, sizeof(cl_mem), nullptr);
    m_kernel.setArg(2, 0.0F);
}

void LeadIn::enqueue(const cl::CommandQueue& queue)
{
    if (m_kernel() == nullptr)
        return;
    const bool inTightLoop = m_sinceLaunch && m_sinceLaunch->milliseconds() < tightLoopMs;
    m_kernel.setArg(1, inTightLoop ? roundsInTightLoop : roundsAfterPause);
    queue.enqueueNDRangeKernel(m_kernel, cl::NullRange, cl::NDRange(1), cl::NDRange(1));
}

} // namespace ndtune
