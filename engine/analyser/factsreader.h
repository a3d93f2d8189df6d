#pragma once

#include "engine/analysis/kernelfacts.h"

namespace ndtune {

/// Throws InputError.
KernelFacts readKernelFacts(const FactsRequest& request);

} // namespace ndtune
