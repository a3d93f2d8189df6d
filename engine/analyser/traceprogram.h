#pragma once

#include "engine/analyser/oclgrind.h"
#include "engine/analysis/tracerequest.h"

#include <memory>

namespace ndtune {

/// A kernel as the tracer runs it: one function, with its calls inlined and its repeated expressions merged. It is
/// optimised no further, since an optimiser drops accesses that are out of bounds, and loses their lines.
struct TracedProgram {
    std::unique_ptr<oclgrind::Program> program;
    std::unique_ptr<oclgrind::Kernel> kernel;
};

/// Throws Error where Oclgrind cannot compile the source, or lacks a function that the kernel calls.
TracedProgram buildForTracing(const oclgrind::Context& context, const TracedLaunch& launch);

} // namespace ndtune
