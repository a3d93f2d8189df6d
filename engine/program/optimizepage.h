#pragma once

#include "engine/program/optimizewording.h"
#include "engine/report/html.h"

namespace ndtune {

/// The verdict, and each kernel with its bars.
Html htmlOfProgram(const OptimizeReport& report);

} // namespace ndtune
