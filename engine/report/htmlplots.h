#pragma once

#include "engine/report/html.h"
#include "engine/search/run.h"

namespace ndtune {

// Each gives an SVG picture with its caption, or nothing where no launch worked.

/// The samples of the fastest configurations, the winner and the baseline.
Html rankingPlot(const Run& run);

/// The time of each launch in order, and the best so far.
Html progressPlot(const Run& run);

} // namespace ndtune
