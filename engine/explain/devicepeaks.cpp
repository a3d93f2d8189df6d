#include "engine/explain/devicepeaks.h"

#include "engine/analysis/answercache.h"
#include "engine/analysis/encoding.h"
#include "engine/base/format.h"
#include "engine/base/hash.h"
#include "engine/base/installation.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

template <typename Archive>
void serialize(Archive& archive, DevicePeaks::Copy& copy)
{
    archive(copy.bytes, copy.ms);
}

template <typename Archive>
void serialize(Archive& archive, DevicePeaks& peaks)
{
    archive(peaks.copies, peaks.gflops, peaks.doubleGflops, peaks.launchMs, peaks.groupMs);
}

namespace {

std::string peaksKey(const DeviceInfo& device)
{
    return contentHash(formatText("peaks\n{}\n{}\n{}\n{} {}", device.name, device.platformVersion, device.driver,
                                  device.computeUnits, device.maxGroupSize));
}

} // namespace

double DevicePeaks::copyMs(double bytes) const
{
    const auto above = std::ranges::lower_bound(copies, bytes, {}, &Copy::bytes);
    if (above == copies.end())
        return launchMs + (copies.back().ms - launchMs) * bytes / copies.back().bytes;
    const Copy below = above == copies.begin() ? Copy{0, launchMs} : above[-1];
    return std::lerp(below.ms, above->ms, (bytes - below.bytes) / (above->bytes - below.bytes));
}

std::optional<DevicePeaks> cachedPeaks(const DeviceInfo& device)
{
    const auto bytes = findCachedReply(peaksKey(device), version());
    return bytes ? std::optional(decodeAnalysis<DevicePeaks>(*bytes)) : std::nullopt;
}

void cachePeaks(const DeviceInfo& device, const DevicePeaks& peaks)
{
    cacheReply(peaksKey(device), version(), encodeAnalysis(peaks));
}

} // namespace ndtune
