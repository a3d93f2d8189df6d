#pragma once

#include "engine/report/html.h"
#include "engine/search/run.h"

#include <vector>

namespace ndtune {

/// A section for each run, with its verdict, device, findings, patch, map and plots. Several runs get an overview
/// first.
Html htmlOfRuns(const std::vector<const Run*>& runs);

/// A unified diff, with its added and removed lines coloured.
Html htmlPatch(const std::string& patch);

} // namespace ndtune
