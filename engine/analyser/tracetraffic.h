#pragma once

#include "engine/analyser/tracelog.h"
#include "engine/analysis/tracerequest.h"

namespace ndtune {

/// Fills in what the traced work-items read and wrote, and how many of them did.
void countTraffic(const TraceLog& log, const TraceRequest& request, Trace& trace);

} // namespace ndtune
