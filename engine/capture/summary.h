#pragma once

#include "engine/base/figuretext.h"
#include "engine/capture/programrun.h"

#include <string>
#include <vector>

namespace ndtune {

// Lines for people. They hold users' text as it is, so escape them for where they go.

/// A table of the launches under a line of totals, or why there are none. Past `maxRows` it says how many are left.
std::vector<std::string> captureSummary(const Capture& capture, std::size_t maxRows = 40);

/// How many rows were applied, missed and refused, then each with its size or reason.
std::vector<std::string> applySummary(const Capture& capture, std::size_t maxRows = 40);

/// Device and wall time with their intervals, then the conclusion in a sentence.
std::vector<std::string> comparisonSummary(const Comparison& comparison);

} // namespace ndtune
