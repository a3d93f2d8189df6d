#pragma once

#include "engine/space/space.h"

namespace ndtune {

/// Adds the points that differ from `point` on one axis and, with `twoSteps`, by one step on each of two axes, which
/// constraints often need.
void addNeighbours(const Space& space, std::size_t point, bool twoSteps, std::vector<std::size_t>& points);

} // namespace ndtune
