#pragma once

#include "engine/base/json.h"
#include "engine/session/explaining.h"

namespace ndtune {

void printExplanation(const ExplainedKernel& kernel);

/// The line that follows a verdict: why the baseline is slow, and whether the model accounts for the gain.
void printFirstFinding(const Result& result);
Json explanationsJson(const Result& result);

/// Where sizes were asked for, "sizes" holds just those, and the baseline stands apart.
Json explainJson(const std::vector<ExplainedKernel>& kernels);

} // namespace ndtune
