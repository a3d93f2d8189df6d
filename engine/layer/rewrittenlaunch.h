#pragma once

#include "engine/layer/layer.h"

#include <span>

namespace ndtune::layer {

/// Why the row's rewritten kernel may serve no launch of this program and geometry.
std::optional<std::string> whyRewriteRefused(const RewrittenKernel& rewritten, const RowQuery& launch);

/// What a program passes to clEnqueueNDRangeKernel, beside its sizes.
struct Enqueueing {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_device_id device;
    std::span<const cl_event> waits;
    cl_event* event;
};

/// Enqueues the rewritten kernel of the plan's row in place of the program's, if the arguments meet its terms. Returns
/// the driver's answer, or nothing where it was not asked. Throws Error where the row can never work.
std::optional<cl_int> launchRewritten(Layer& layer, const LaunchPlan& plan, const Kernel& kernel,
                                      const Geometry& geometry, const Enqueueing& call);

} // namespace ndtune::layer
