#pragma once

#include "engine/analysis/kernelfacts.h"
#include "engine/analysis/kerneltree.h"

namespace ndtune {

/// Throws InputError, with the line, for what a tree cannot describe.
KernelTree readKernelTree(const FactsRequest& request);

} // namespace ndtune
