#pragma once

#include <string>
#include <string_view>

namespace ndtune {

/// A key for people to read beside the device's name. Its ending is ACL's name for the GPU, and ACL calls whatever it
/// does not know "midgard", so only a Mali's key keeps it. So does the key of an unknown device.
std::string shownKey(std::string_view key, std::string_view deviceName);

} // namespace ndtune
