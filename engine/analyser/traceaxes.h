#pragma once

#include "engine/analyser/tracedkernel.h"

namespace ndtune {

/// Runs rows of work-items along each axis, each as a group of its own. The kernel must not depend on its group, and
/// its log must hold the sampled groups.
AxisSamples sampleAxes(TracedKernel& kernel, std::uint32_t lanes);

} // namespace ndtune
