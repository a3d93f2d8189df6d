#pragma once

#include "engine/base/size3.h"

#include <cstdint>
#include <string>

namespace ndtune {

/// What a device says of itself. Zero or empty stands for unknown, as in a recorded space.
struct DeviceInfo {
    std::string name;
    std::string vendor;
    std::string type; ///< "GPU", "CPU" or "accelerator"
    std::string platform;
    std::string platformVersion;
    std::string version;
    std::string driver;
    std::string extensions; ///< separated by spaces
    std::uint64_t computeUnits = 0;
    std::uint64_t clockMhz = 0;
    std::uint64_t maxGroupSize = 0;
    Size3 maxItemSizes{};
    std::uint64_t localMemoryBytes = 0;
    std::uint64_t globalMemoryBytes = 0;
    std::uint64_t maxAllocationBytes = 0;
    std::uint64_t cacheBytes = 0;
    std::uint64_t cacheLineBytes = 0;
    std::uint64_t timerResolutionNs = 0;
    std::uint64_t imagePitchAlignment = 0; ///< in pixels; 0 where an image cannot share a buffer
    std::uint64_t maxImageWidth = 0;       ///< 0 without image support
    std::uint64_t maxImageHeight = 0;
    bool nonUniformGroups = false;
    bool batchSizeModifier = false; ///< WBSM, of cl_arm_scheduling_controls
    std::uint64_t floatLanes = 0;   ///< of a native vector

    // From vendors' extensions.
    std::uint64_t computeCapability = 0; ///< NVIDIA's, as 90 for 9.0
    std::uint64_t warpLanes = 0;
    std::uint64_t warpsPerUnit = 0;
    std::uint64_t registersPerUnit = 0;
    std::uint64_t localMemoryPerUnit = 0;

    bool hasExtension(const std::string& extension) const
    {
        return (" " + extensions + " ").find(" " + extension + " ") != std::string::npos;
    }
};

/// What a device says of a built kernel. Zero stands for unknown.
struct KernelInfo {
    std::uint64_t maxGroupSize = 0;
    std::uint64_t preferredMultiple = 0;
    Size3 requiredSize{}; ///< reqd_work_group_size
    std::uint64_t localMemoryBytes = 0;
    std::uint64_t privateMemoryBytes = 0;
    std::uint64_t registers = 0; ///< of one work-item
    std::uint64_t spilledBytes = 0;
    std::uint64_t warpsPerUnit = 0; ///< the most that its registers allow
};

} // namespace ndtune
