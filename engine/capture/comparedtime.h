#pragma once

#include "engine/capture/programrun.h"

namespace ndtune {

/// Runs at the same place in the two lists are a pair; a run without a partner is left out. Where the table changed
/// no launch, any difference is chance, and the verdict is NoGain.
ComparedTime compareTimes(std::vector<double> withoutMs, std::vector<double> withMs, bool tableChangedLaunches);

/// Whether the runs with the table are faster by Student's interval or by their ranks. A run that something held up
/// widens the interval, and hardly moves the ranks.
bool showsGain(const ComparedTime& time);

} // namespace ndtune
