#pragma once

#include "engine/analyser/cursor.h"
#include "engine/analysis/indexmodel.h"

#include <map>

namespace ndtune {

/// Adds what a kernel and the functions that it calls name: dimensions, uses of the group, local arrays and atomics.
/// Gives the number of each local array, by its declaration.
std::map<const void*, std::size_t> addNamedUses(const Cursor& kernel, KernelFacts& facts);

/// Removes the ids and sizes that cannot reach the result, and finds the buffers that get a result for each group.
void refineGroupUses(const IndexModel& model, KernelFacts& facts);

} // namespace ndtune
