#pragma once

#include "engine/analysis/analyserclient.h"
#include "engine/analysis/traceprofile.h"
#include "engine/analysis/tracerequest.h"

namespace ndtune {

/// Runs a few groups of the launch: the first, the last, the corners, and a scatter of the others. Where the analyser
/// is absent or cannot run the kernel, Trace::failure says why. Throws only Stopped.
TraceProfile profileLaunch(const TraceRequest& request, const AnalyserOptions& options = {});

inline Trace traceLaunch(const TraceRequest& request, const AnalyserOptions& options = {})
{
    return profileLaunch(request, options).trace;
}

} // namespace ndtune
