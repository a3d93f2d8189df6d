#pragma once

#include "engine/analyser/oclgrind.h"
#include "engine/analysis/traceprofile.h"

namespace ndtune {

/// Adds an instruction's floating-point operations, and an estimate of the GPU instructions that it becomes. What is
/// the same for all work-items, such as a loop's counter, costs little: compilers unroll and fold most of it.
void addCost(LLVMValueRef instruction, bool varies, WorkCounts& work);

} // namespace ndtune
