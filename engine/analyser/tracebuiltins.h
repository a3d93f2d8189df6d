#pragma once

#include "engine/analyser/oclgrind.h"

namespace ndtune {

/// Changes Oclgrind's table of built-in functions, before any kernel is made. Barriers do nothing, since the tracer
/// schedules the work-items itself; each work-item makes its share of an asynchronous copy; nothing is printed.
void installTraceBuiltins(const oclgrind::Context& context);

bool isTraceableBuiltin(std::string_view name);

} // namespace ndtune
