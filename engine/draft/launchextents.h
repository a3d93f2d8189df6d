#pragma once

#include "engine/analysis/indexmodel.h"

namespace ndtune {

/// Whether some address depends on a work-item's global or group id along the axis. Where none does, more work-items
/// would only repeat the work.
bool movesAlong(const IndexModel& model, std::size_t axis);

/// The extents of a first launch: a million work-items in all, or what the constants of the source are made for.
Size3 firstExtents(const ModelledKernel& kernel, const Size3& group);

} // namespace ndtune
