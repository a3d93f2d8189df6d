#pragma once

#include "engine/base/json.h"
#include "engine/program/optimizereport.h"

#include <optional>
#include <string>

namespace ndtune {

/// What `optimize --json` prints.
Json toJson(const OptimizeReport& report);

/// Leaves the report in the capture folder of its `optimize`. Throws Error.
void saveOptimizeReport(const std::string& folder, const OptimizeReport& report);

/// The report in such a folder, without its rows and launches. Nothing where it has none. Throws InputError.
std::optional<OptimizeReport> readOptimizeReport(const std::string& folder);

} // namespace ndtune
