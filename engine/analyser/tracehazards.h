#pragma once

#include "engine/analyser/tracedkernel.h"

namespace ndtune {

/// The hazards of the groups in the kernel's log. It may run some of them again, from the memory as it was before.
/// With guessed input, those that could be due to the data are left out.
std::vector<Hazard> findHazards(TracedKernel& kernel, TraceMemory& memory, bool inputIsGuessed);

} // namespace ndtune
