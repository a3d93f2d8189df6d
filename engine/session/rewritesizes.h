#pragma once

#include "engine/base/rewrittenkernel.h"
#include "engine/search/run.h"

namespace ndtune {

/// The rules for the local size of a rewritten kernel, from those of the original.
LaunchRules rewrittenRules(const LaunchRules& original, const LaunchMapping& mapping);

/// A few local sizes at which to time a rewritten kernel, the most promising first. `run` is the search of the
/// original, and `favoured` did well for a similar kernel.
std::vector<Size3> promisingSizes(const Run& run, const LaunchMapping& mapping, const std::vector<Size3>& favoured,
                                  std::size_t count);

} // namespace ndtune
