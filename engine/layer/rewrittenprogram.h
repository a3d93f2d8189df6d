#pragma once

#include "engine/base/rewrittenkernel.h"
#include "engine/layer/objects.h"

#include <atomic>

namespace ndtune::layer {

/// A row's rewritten kernel, built for one of the program's builds on one device. Safe across threads.
class RewrittenProgram {
public:
    /// A kernel object, which one launch at a time holds.
    struct Instance {
        cl_kernel kernel = nullptr;
        std::vector<Argument> arguments; ///< as they were last set
        Size3 gws{};
    };

    explicit RewrittenProgram(const RewrittenKernel& rewritten) : m_rewritten(rewritten) {}
    ~RewrittenProgram();

    /// The one that the build has for this source, which is added where there is none.
    static RewrittenProgram& of(Build& build, const RewrittenKernel& rewritten, cl_device_id device);

    /// The first call builds the program. Null while another thread does that, and after a failure. Throws Error for
    /// that failure, once.
    std::unique_ptr<Instance> take(cl_kernel original, cl_device_id device);
    void giveBack(std::unique_ptr<Instance> instance);

    /// Set once the log has been told of a launch that broke the terms.
    std::atomic_flag hasWarned;

private:
    void build(cl_kernel original, cl_device_id device);

    const RewrittenKernel& m_rewritten;
    std::atomic_flag m_started;
    std::atomic<cl_program> m_program = nullptr;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<Instance>> m_idle;
};

} // namespace ndtune::layer
