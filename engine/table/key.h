#pragma once

#include "engine/base/aclrelease.h"
#include "engine/base/device.h"

#include <optional>
#include <string>

namespace ndtune {

/// ACL's name for the device. Without a release: its newest name for a Mali, and "midgard" for anything else.
std::string aclTarget(const std::string& deviceName, const std::optional<AclRelease>& release = std::nullopt);

/// Why no release of ACL has a target of this name, if none has.
std::optional<std::string> whyNoAclTarget(std::string_view target);

/// "<config id>_<target>_MP<compute units>".
std::string tableKey(const std::string& configId, const DeviceInfo& device,
                     const std::optional<AclRelease>& release = std::nullopt);

} // namespace ndtune
