#pragma once

#include "engine/opencl/memory.h"
#include "engine/opencl/programcache.h"
#include "engine/problem/tolerance.h"

namespace ndtune {

/// Compares buffers and inspects guards on the device, so that only a few counters travel.
class Comparer {
public:
    struct Finding {
        std::uint64_t count = 0; ///< of the scalars that are out of tolerance, or the guard bytes that changed
        /// The first such scalar. For guards, the byte counted over the front guard's last bytes and then the back's.
        std::uint64_t first = 0;
    };

    Comparer(const Context& context, ProgramCache& programs) : m_context(context), m_programs(programs) {}

    // These enqueue; `collect` gives a finding for each, in order.
    void compare(const cl::Buffer& expected, const cl::Buffer& actual, Scalar scalar, std::uint64_t scalars,
                 const Tolerance& tolerance, const std::string& paddingMask = {});
    void inspectGuards(const Memory& memory);
    std::vector<Finding> collect();
    /// Forgets what an interrupted check had enqueued.
    void abandon() { m_pending = 0; }

    struct Census {
        std::uint64_t unchanged = 0; ///< bit for bit
        std::uint64_t zerosBefore = 0;
        std::uint64_t notFinite = 0; ///< this and the next as in BufferSurvey
        std::uint64_t repeated = 0;
    };
    /// Counts the scalars of each kind, and waits for the answer.
    Census census(const cl::Buffer& before, const cl::Buffer& after, const MemoryPlan& plan);
    /// Inverts the lowest bit of every scalar, which is the least change that a kernel's addresses and loops can feel.
    void flipLowestBits(const cl::Buffer& buffer, const MemoryPlan& plan);

    /// Builds and first launches the kernels for a type, so that a search need not wait for that.
    void warmUp(Scalar scalar);

private:
    cl::Kernel& kernel(const char* name, Scalar scalar);
    void enqueue(cl::Kernel& kernel, std::uint64_t items, cl_uint findings = 1);

    const Context& m_context;
    ProgramCache& m_programs;
    std::map<std::pair<std::string, Scalar>, cl::Kernel> m_kernels;
    std::optional<Scalar> m_guardProgram;
    cl::Buffer m_findings;
    cl_uint m_pending = 0;
};

} // namespace ndtune
