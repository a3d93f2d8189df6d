#pragma once

#include <compare>
#include <string_view>

namespace ndtune {

/// A release of Arm Compute Library: 20.11 or 52.3.0. Later releases compare greater.
struct AclRelease {
    int major = 0;
    int minor = 0;
    int patch = 0;

    auto operator<=>(const AclRelease&) const = default;
};

/// Reads "20.11", "v23.02.1" or "52.3.0". Throws InputError.
AclRelease parseAclRelease(std::string_view text);

} // namespace ndtune
