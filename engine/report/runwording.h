#pragma once

#include "engine/search/run.h"

#include <string>

namespace ndtune {

/// "{32,4,1}", "{32,4,1} TILE=2" or "the driver's choice".
std::string configurationName(const Configuration& configuration);

/// The verdict in one or two sentences.
std::string verdictSentence(const Run& run);

/// A trial's confirmed time, or else its median.
double shownMs(const Run& run, const Trial& trial);

} // namespace ndtune
