#pragma once

#include "engine/program/optimizereport.h"
#include "engine/report/html.h"

#include <string>

namespace ndtune {

// How a report is worded for the window and for a web page.

/// "The kernels take 1.42x less time (95% interval 1.38 to 1.46). The output is the same."
std::string programVerdict(const OptimizeReport& report);

/// The times of the whole program before and after, and the share of its wall time that is kernels.
std::string programTimes(const OptimizeReport& report);

/// "Faster", "No gain", "Out of reach" and so on.
std::string outcomeTitle(KernelOutcome outcome);

/// The verdict, and each kernel with its bars.
Html htmlOfProgram(const OptimizeReport& report);

} // namespace ndtune
