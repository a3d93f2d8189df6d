#pragma once

#include "engine/analysis/indexmodel.h"
#include "engine/analysis/kernellist.h"

namespace ndtune {

// These throw InputError.
ModelledKernel readKernelFacts(const FactsRequest& request);
KernelList readKernelList(const KernelSource& source);

} // namespace ndtune
