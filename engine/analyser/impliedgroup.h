#pragma once

#include "engine/analysis/indexmodel.h"

namespace ndtune {

/// Sets the facts' implied size, and the place that implies it.
void addImpliedGroup(const IndexModel& model, KernelFacts& facts);

} // namespace ndtune
