#pragma once

#include "engine/program/optimizereport.h"

#include <string>

namespace ndtune {

// How a program's result is worded, for the command line, the window and the web page alike.

/// "The kernels are 1.42x faster. The output is the same."
std::string programVerdict(const OptimizeReport& report);

/// A few lines: the device and wall time before and after, where there is a gain, and the kernels' share of the wall
/// time. Empty where no kernel was timed.
std::string programTimes(const OptimizeReport& report);

/// "Faster", "No gain", "Out of reach" and so on.
std::string outcomeTitle(KernelOutcome outcome);

} // namespace ndtune
