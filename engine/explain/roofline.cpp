#include "engine/explain/roofline.h"

namespace ndtune {

Roofline rooflineOf(const Workload& workload, const DeviceModel& device, double measuredMs)
{
    const WorkCounts& work = workload.profile->work;
    Roofline roofline{.flops = work.flops * workload.items};
    for (const BufferUse& use : workload.profile->trace.buffers)
        roofline.bytes += use.read.launchBytes + use.written.launchBytes;
    // A work-item that was never traced to its end does more than was counted.
    if (measuredMs > 0 && workload.profile->trace.finishedItems > 0) {
        roofline.gbPerSecond = roofline.bytes / measuredMs / 1e6;
        roofline.gflopsPerSecond = roofline.flops / measuredMs / 1e6;
    }
    if (!device.hasMeasuredPeaks)
        return roofline;
    const DevicePeaks& peaks = device.peaks;
    const double doubles = work.flops > 0 && peaks.doubleGflops > 0 ? work.doubleFlops / work.flops : 0;
    roofline.copyGbPerSecond = roofline.bytes / peaks.copyMs(roofline.bytes) / 1e6;
    roofline.peakGbPerSecond = peaks.gbPerSecond();
    roofline.peakGflops = 1 / ((1 - doubles) / peaks.gflops + (doubles > 0 ? doubles / peaks.doubleGflops : 0));
    return roofline;
}

} // namespace ndtune
