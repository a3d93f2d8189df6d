#pragma once

#include "engine/base/json.h"
#include "engine/search/run.h"

namespace ndtune {

/// A finished run in a few lines.
void printRun(const Run& run);

/// For each pipeline that was tuned stage by stage: its stages' shares, and the total before and after.
void printPipelines(const std::vector<Run>& runs);

/// What `tune --json` prints.
Json tuneJson(const std::vector<Run>& runs);

} // namespace ndtune
