#include "engine/opencl/comparer.h"

#include "engine/base/format.h"
#include "engine/opencl/checkkernels.h"

namespace ndtune {

namespace {

constexpr std::size_t maxFindings = 2 * Problem::maxItems;
constexpr std::size_t groupSize = 64;
constexpr std::uint64_t blockBytes = 16;

constexpr std::uint64_t censusSpan = 256;

cl_uint2 halves(std::uint64_t size)
{
    return {{static_cast<cl_uint>(size), static_cast<cl_uint>(size >> 32)}};
}

} // namespace

cl::Kernel& Comparer::kernel(const char* name, Scalar scalar)
{
    cl::Kernel& kernel = m_kernels[{name, scalar}];
    if (kernel() == nullptr) {
        const std::size_t bytes = sizeOf(scalar);
        const char* bits = bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : "uint";
        const std::string options = formatText("-w -DTYPE={} -DUNSIGNED={} -DBYTES={} -DFLOATING={:d} -DGUARD_BYTES={}",
                                               toString(scalar), bits, bytes, isFloating(scalar), guardBytes);
        kernel = cl::Kernel(m_programs.get(checkKernelSource, options), name);
    }
    return kernel;
}

void Comparer::enqueue(cl::Kernel& kernel, std::uint64_t items, cl_uint findings)
{
    const std::size_t bytes = maxFindings * 2 * sizeof(cl_uint);
    if (m_findings() == nullptr)
        m_findings = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, bytes);
    if (m_pending == 0)
        m_context.queue.enqueueFillBuffer(m_findings, cl_uint{0}, 0, bytes);
    kernel.setArg(0, m_findings);
    kernel.setArg(1, m_pending);
    m_pending += findings;
    // One local size for every call spares a CPU driver further compiles.
    const bool fits = m_context.info.maxItemSizes[0] >= groupSize &&
                      kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(m_context.device) >= groupSize;
    m_context.queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                                         cl::NDRange((items + groupSize - 1) / groupSize * groupSize),
                                         fits ? cl::NDRange(groupSize) : cl::NullRange);
}

void Comparer::compare(const cl::Buffer& expected, const cl::Buffer& actual, Scalar scalar, std::uint64_t scalars,
                       const Tolerance& tolerance, const std::string& paddingMask)
{
    // A CPU's work-item does well to stream, and a GPU's to read beside its neighbours.
    const cl_uint span = m_context.info.type == "CPU" ? 256 : 1;
    const std::uint64_t blocks = (scalars * sizeOf(scalar) + blockBytes - 1) / blockBytes;
    cl::Kernel& compare = kernel("ndtune_compare", scalar);
    compare.setArg(2, expected);
    compare.setArg(3, actual);
    compare.setArg(4, halves(scalars));
    compare.setArg(5, span);
    compare.setArg(6, static_cast<float>(tolerance.absolute));
    compare.setArg(7, static_cast<float>(tolerance.relative));
    cl::Buffer padding;
    if (!paddingMask.empty()) {
        padding = cl::Buffer(m_context.context, CL_MEM_READ_ONLY, paddingMask.size());
        m_context.queue.enqueueWriteBuffer(padding, CL_TRUE, 0, paddingMask.size(), paddingMask.data());
    }
    compare.setArg(8, paddingMask.empty() ? expected : padding);
    compare.setArg(9, static_cast<cl_uint>(paddingMask.size()));
    enqueue(compare, (blocks + span - 1) / span);
}

void Comparer::inspectGuards(const Memory& memory)
{
    // Every type's program has this kernel, so use one that is built already.
    cl::Kernel& guards = kernel("ndtune_guards", m_guardProgram.value_or(Scalar::UChar));
    guards.setArg(2, memory.guarded());
    guards.setArg(3, static_cast<cl_uint>(memory.frontGuardBytes()));
    guards.setArg(4, halves(memory.frontGuardBytes() + memory.plan().bytes));
    guards.setArg(5, memory.guardContent());
    enqueue(guards, 2 * guardBytes);
}

Comparer::Census Comparer::census(const cl::Buffer& before, const cl::Buffer& after, const MemoryPlan& plan)
{
    abandon();
    cl::Kernel& census = kernel("ndtune_census", plan.type.scalar);
    census.setArg(2, before);
    census.setArg(3, after);
    census.setArg(4, halves(plan.scalars()));
    census.setArg(5, static_cast<cl_uint>(censusSpan));
    census.setArg(6, cl_uint{m_context.info.type == "CPU" ? 0U : 1U});
    enqueue(census, (plan.scalars() + censusSpan - 1) / censusSpan, 4);
    const auto counts = collect();
    return {counts[0].count, counts[1].count, counts[2].count, counts[3].count};
}

void Comparer::flipLowestBits(const cl::Buffer& buffer, const MemoryPlan& plan)
{
    cl::Kernel& flip = kernel("ndtune_flip", plan.type.scalar);
    flip.setArg(2, buffer);
    flip.setArg(3, halves(plan.scalars()));
    enqueue(flip, plan.scalars(), 0);
}

std::vector<Comparer::Finding> Comparer::collect()
{
    std::vector<cl_uint> words(2 * std::size_t{std::exchange(m_pending, 0)});
    if (!words.empty())
        m_context.queue.enqueueReadBuffer(m_findings, CL_TRUE, 0, words.size() * sizeof(cl_uint), words.data());
    std::vector<Finding> findings;
    for (std::size_t at = 0; at < words.size(); at += 2) {
        // The counter has 32 bits, and a buffer with just that many wrong values must not pass.
        const bool wrapped = words[at] == 0 && words[at + 1] != 0;
        findings.push_back({wrapped ? std::uint64_t{1} << 32 : words[at], cl_uint{~words[at + 1]}});
    }
    return findings;
}

void Comparer::warmUp(Scalar scalar)
{
    if (m_kernels.contains({"ndtune_compare", scalar}))
        return;
    const cl::Buffer zeros(m_context.context, CL_MEM_READ_WRITE, blockBytes);
    m_context.queue.enqueueFillBuffer(zeros, cl_uint{0}, 0, blockBytes);
    compare(zeros, zeros, scalar, 1, {});
    collect();
    m_guardProgram = m_guardProgram.value_or(scalar);
}

} // namespace ndtune
