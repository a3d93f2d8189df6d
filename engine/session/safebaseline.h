#pragma once

#include "engine/session/hazardcheck.h"

namespace ndtune {

/// Whether the problem or the kernel itself names the local size of every stage that is searched.
bool namesItsSizes(UnitAnalysis& analysis, const RunInfo& info);

/// The origin at the size that is the likeliest to disagree with it: the one that the kernel's source seems to be
/// written for, or else a small one. Absent where the kernel is not known to depend on its group.
std::optional<Configuration> likeliestToDisagree(UnitAnalysis& analysis, const RunInfo& info);

/// Replaces a driver's choice that has a hazard by a size that has none, and a table's row that has one by the origin.
/// Returns a warning for each. Throws Stopped.
std::vector<std::string> avoidHazardousBaseline(UnitAnalysis& analysis, HazardCheck& hazards, RunInfo& info);

} // namespace ndtune
