#pragma once

#include "engine/explain/timemodel.h"

namespace ndtune {

/// A launch against the device's peaks. Rates are 0 without a measured time, and peaks where they were not measured.
struct Roofline {
    double bytes = 0; ///< distinct ones, read and written
    double flops = 0;
    double gbPerSecond = 0;
    double gflopsPerSecond = 0;
    double copyGbPerSecond = 0; ///< of a copy that moves as many bytes
    double peakGbPerSecond = 0; ///< of a copy that is too large for the caches
    double peakGflops = 0;      ///< for this kernel's mix of precisions

    double shareOfCopy() const { return copyGbPerSecond > 0 ? gbPerSecond / copyGbPerSecond : 0; }
    double shareOfArithmetic() const { return peakGflops > 0 ? gflopsPerSecond / peakGflops : 0; }
};

/// `measuredMs` may be 0.
Roofline rooflineOf(const Workload& workload, const DeviceModel& device, double measuredMs);

} // namespace ndtune
