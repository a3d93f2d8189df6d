#pragma once

#include "engine/base/device.h"
#include "engine/base/size3.h"

#include <optional>
#include <string>

namespace ndtune {

/// What decides whether a local size may be launched. A limit of 0 is unknown and is not enforced.
struct LaunchRules {
    Size3 gws{1, 1, 1}; ///< as really launched, before any padding
    Size3 maxItemSizes{};
    std::uint64_t deviceGroupLimit = 0;
    std::uint64_t kernelGroupLimit = 0;
    Size3 requiredSize{};
    bool mayExceedKernelLimit = false; ///< some drivers understate it; such a size must then be seen to launch
    bool nonUniformGroups = false;     ///< the program was built for them
    bool padding = false;              ///< the problem lets the global size be rounded up
};

/// The strict rules: no padding, uniform groups, and within the kernel's limit.
LaunchRules launchRules(const DeviceInfo& device, const KernelInfo& kernel, const Size3& gws);

/// Why the size may not be launched, in words that suit every size which fails the same way.
std::optional<std::string> whyIllegal(const LaunchRules& rules, const Size3& lws);

/// The global size rounded up to whole groups.
Size3 paddedSize(const Size3& gws, const Size3& lws);

} // namespace ndtune
