#pragma once

#include "engine/analyser/tracememory.h"

namespace ndtune {

/// Throws Error where the arguments do not fit the kernel.
void setTracedArguments(oclgrind::Kernel& kernel, const std::vector<TracedArgument>& arguments,
                        const TraceMemory& memory);

} // namespace ndtune
