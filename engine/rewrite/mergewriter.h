#pragma once

#include "engine/rewrite/mergeplan.h"

namespace ndtune {

/// The body of a function that takes all of a work-item's items through the kernel together, so that they share loops
/// and loads. For each coarsened axis it has `first_x` in place of `item_x`, and `step_x` where the items are spaced.
/// It sets `*merged` unless it leaves before any effect. Nothing where a variable cannot be kept for each item.
std::optional<std::string> writeMergedBody(Draft& draft, const ItemFunction& item, const MergePlan& plan);

/// "first_x" for "first_" and axis 0.
const std::string& axisName(Draft& draft, const char* prefix, std::size_t axis);

/// The position along an axis of the work-item's item whose number is `copy`.
std::string itemPosition(Draft& draft, std::size_t axis);

} // namespace ndtune
