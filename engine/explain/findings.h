#pragma once

#include "engine/explain/causes.h"

namespace ndtune {

/// At most three. A launch that is measured at a ceiling says so first; the rest are ranked by what they cost.
std::vector<KernelFinding> rankedFindings(const Evidence& evidence);

} // namespace ndtune
