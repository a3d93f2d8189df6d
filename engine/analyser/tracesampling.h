#pragma once

#include "engine/analyser/tracedkernel.h"

namespace ndtune {

inline constexpr GroupBudget usualGroupBudget{1'200'000, 1'000'000, 32};

/// Runs the last, the first and the middle group into the kernel's log. While the budget lasts, the first's neighbours,
/// the other corners and an even scatter follow, or all groups of a small launch. Each gets its weight.
void runSampleOfGroups(TracedKernel& kernel, std::uint32_t lanes);

} // namespace ndtune
