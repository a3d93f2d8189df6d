#pragma once

#include "engine/analysis/indexmodel.h"

namespace ndtune {

/// Adds how each buffer and image is accessed, and what each scalar bounds or strides.
void addArgumentUses(const IndexModel& model, KernelFacts& facts);

} // namespace ndtune
