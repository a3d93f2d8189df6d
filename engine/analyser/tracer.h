#pragma once

#include "engine/analysis/traceprofile.h"
#include "engine/analysis/tracerequest.h"

namespace ndtune {

/// Answers a trace request. Throws Error where Oclgrind cannot run the kernel.
TraceProfile runTrace(const TraceRequest& request);

} // namespace ndtune
