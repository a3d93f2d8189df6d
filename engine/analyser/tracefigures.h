#pragma once

#include "engine/analyser/tracecode.h"
#include "engine/analyser/tracelog.h"
#include "engine/analysis/warpshape.h"

namespace ndtune {

/// Fills in the profile's sites, work and divergence.
void countFigures(const TraceLog& log, const KernelCode& code, const WarpShape& warp, TraceProfile& profile);

} // namespace ndtune
