#pragma once

#include "engine/analysis/traceclient.h"
#include "engine/base/device.h"

namespace ndtune {

struct Problem;

/// The request for the first launch of a stage. Parameters that are not given are at their first value. For the
/// driver's choice the size of assumedLocalSize is traced, so hazards of a kernel that uses its group then prove
/// little. Throws InputError.
TraceRequest traceRequest(const Problem& problem, const DeviceInfo& device, const Values& parameters, std::size_t stage,
                          const Size3& lws);

/// A size such as drivers choose: it divides the global size, and takes as much of x as it can, then of y and z.
Size3 assumedLocalSize(const Size3& gws, const DeviceInfo& device);

} // namespace ndtune
