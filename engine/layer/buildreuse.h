#pragma once

#include <CL/cl_icd.h>

namespace ndtune::layer {

/// Changes these calls, so that to the rest of the layer and to the program the driver seems to cache its builds. Call
/// it once, before any program is made.
void reuseBuilds(cl_icd_dispatch& calls);

} // namespace ndtune::layer
