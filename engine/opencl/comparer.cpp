#include "engine/opencl/comparer.h"

#include "engine/base/format.h"

namespace ndtune {

namespace {

constexpr std::size_t maxFindings = 2 * Problem::maxItems;
constexpr std::size_t groupSize = 64;
constexpr std::uint64_t blockBytes = 16;

// A finding is a count, and the complement of the first index, so that zeros mean "nothing found". Sizes arrive in two
// halves, because a device of the embedded profile need not have 64-bit integers.
constexpr const char* source = R"(
size_t joined(uint2 halves)
{
    return (size_t)halves.y << 16 << 16 | halves.x;
}

void report(global uint* findings, uint slot, uint count, size_t first)
{
    if (count != 0) {
        atomic_add(findings + 2 * slot, count);
        atomic_max(findings + 2 * slot + 1, first < UINT_MAX ? ~(uint)first : 1);
    }
}

#if FLOATING && BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif
#if FLOATING && BYTES == 2
#define LOAD(values, i) vload_half(i, values)
#else
#define LOAD(values, i) values[i]
#endif

bool differs(global const TYPE* expected, global const TYPE* actual, size_t i, float absolute, float relative)
{
    const REAL want = LOAD(expected, i);
    const REAL limit = absolute + relative * fabs(want);
#if FLOATING
    const REAL got = LOAD(actual, i);
    return !(got == want || (isnan(got) && isnan(want)) || (isfinite(want) && fabs(got - want) <= limit));
#else
    return abs_diff(expected[i], actual[i]) > limit;
#endif
}

kernel void ndtune_compare(global uint* findings, uint slot, global const TYPE* expected, global const TYPE* actual,
                           uint2 length, uint span, float absolute, float relative)
{
    const size_t scalars = joined(length);
    const uint perBlock = 16 / BYTES;
    uint count = 0;
    size_t first = 0;
    for (size_t block = get_global_id(0) * span, end = block + span; block < end && block * perBlock < scalars; ++block) {
        const size_t last = scalars - block * perBlock < perBlock ? scalars : (block + 1) * perBlock;
        if (last % perBlock == 0 && all(((global const uint4*)expected)[block] == ((global const uint4*)actual)[block]))
            continue;
        for (size_t i = block * perBlock; i < last; ++i) {
            if (differs(expected, actual, i, absolute, relative) && count++ == 0)
                first = i;
        }
    }
    report(findings, slot, count, first);
}

kernel void ndtune_guards(global uint* findings, uint slot, global const uchar* whole, uint start, uint2 contentEnd)
{
    const size_t end = joined(contentEnd);
    const uint i = get_global_id(0);
    report(findings, slot, whole[i < GUARD_BYTES ? start - GUARD_BYTES + i : end + i - GUARD_BYTES] != GUARD_VALUE, i);
}
)";

cl_uint2 halves(std::uint64_t size)
{
    return {{static_cast<cl_uint>(size), static_cast<cl_uint>(size >> 32)}};
}

} // namespace

cl::Kernel& Comparer::kernel(const char* name, Scalar scalar)
{
    cl::Kernel& kernel = m_kernels[{name, scalar}];
    if (kernel() == nullptr) {
        const std::string options =
            formatText("-w -DTYPE={} -DBYTES={} -DFLOATING={:d} -DGUARD_BYTES={} -DGUARD_VALUE={}", toString(scalar),
                       sizeOf(scalar), isFloating(scalar), Memory::guardBytes, Memory::guardValue);
        kernel = cl::Kernel(m_programs.get(source, options), name);
    }
    return kernel;
}

void Comparer::enqueue(cl::Kernel& kernel, std::uint64_t items)
{
    const std::size_t bytes = maxFindings * 2 * sizeof(cl_uint);
    if (m_findings() == nullptr)
        m_findings = cl::Buffer(m_context.context, CL_MEM_READ_WRITE, bytes);
    if (m_pending == 0)
        m_context.queue.enqueueFillBuffer(m_findings, cl_uint{0}, 0, bytes);
    kernel.setArg(0, m_findings);
    kernel.setArg(1, m_pending++);
    // One local size for every call spares a CPU driver further compiles.
    const bool fits = m_context.info.maxItemSizes[0] >= groupSize &&
                      kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(m_context.device) >= groupSize;
    m_context.queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                                         cl::NDRange((items + groupSize - 1) / groupSize * groupSize),
                                         fits ? cl::NDRange(groupSize) : cl::NullRange);
}

void Comparer::compare(const cl::Buffer& expected, const cl::Buffer& actual, Scalar scalar, std::uint64_t scalars,
                       const Tolerance& tolerance)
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
    enqueue(compare, (blocks + span - 1) / span);
}

void Comparer::inspectGuards(const Memory& memory)
{
    // Every type's program has this kernel, so use one that is built already.
    cl::Kernel& guards = kernel("ndtune_guards", m_guardProgram.value_or(Scalar::UChar));
    guards.setArg(2, memory.guarded());
    guards.setArg(3, static_cast<cl_uint>(memory.frontGuardBytes()));
    guards.setArg(4, halves(memory.frontGuardBytes() + memory.plan().bytes));
    enqueue(guards, 2 * Memory::guardBytes);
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
