#pragma once

#include "engine/search/run.h"

#include <string>
#include <vector>

namespace ndtune {

/// The run's trials, with "_" appended to each parameter's name that a format keeps for a field of its own. Case does
/// not count. Each change is told in `notes`.
Run withoutReservedNames(const Run& run, const std::vector<std::string>& reserved, std::vector<std::string>& notes);

} // namespace ndtune
