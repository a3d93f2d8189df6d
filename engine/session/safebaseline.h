#pragma once

#include "engine/session/hazardcheck.h"

namespace ndtune {

/// Whether the problem or the kernel itself names the local size of every stage that is searched.
bool namesItsSizes(UnitAnalysis& analysis, const RunInfo& info);

/// The origin at the size that the kernel's source seems to be written for, if the launch allows that size.
std::optional<Configuration> impliedConfiguration(UnitAnalysis& analysis, const RunInfo& info);

/// Replaces a driver's choice that has a hazard by a size that has none, and a table's row that has one by the origin.
/// Returns a warning for each. Throws Stopped.
std::vector<std::string> avoidHazardousBaseline(UnitAnalysis& analysis, HazardCheck& hazards, RunInfo& info);

} // namespace ndtune
