#pragma once

#include "engine/analysis/kernelfacts.h"
#include "engine/problem/problem.h"

namespace ndtune {

/// A stage's program, as it is built with those variables on that device. Throws AnalyserError for a binary.
KernelSource stageSource(const Problem& problem, const StageSpec& stage, const Variables& variables,
                         const DeviceInfo& device);

/// The facts of a stage's kernel. Parameters that `values` lacks are at their first value. Throws AnalyserError and
/// Stopped.
KernelFacts stageKernelFacts(const Problem& problem, std::size_t stage, const DeviceInfo& device,
                             const Values& values = {}, const AnalyserOptions& options = {});

} // namespace ndtune
