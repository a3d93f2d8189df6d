#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ndtune {

/// A global or local work size. Unused dimensions are 1.
using Size3 = std::array<std::uint64_t, 3>;

/// The local size that leaves the choice to the driver.
inline constexpr Size3 driverChoice{0, 0, 0};

/// x * y * z, or the largest value where that overflows.
std::uint64_t volume(const Size3& size);

/// "{x,y,z}".
std::string toString(const Size3& size);

/// Reads "X[,Y[,Z]]"; "x" and ";" separate too, and braces may surround it. Missing dimensions are 1, or 0 after zeros.
std::optional<Size3> parseSize(std::string_view text);

} // namespace ndtune
