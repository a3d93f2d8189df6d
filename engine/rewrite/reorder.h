#pragma once

#include "engine/rewrite/draft.h"

namespace ndtune {

/// Lets each axis of the launch run along another axis of the kernel. remapItems then writes the kernel for that.
void reorderAxes(Draft& draft);

/// For each axis, a guess at how many of the kernel's accesses to global memory lie far apart for neighbours along it.
/// It only decides what a search tries first.
std::array<double, 3> scatteredAccesses(const KernelTree& tree);

} // namespace ndtune
