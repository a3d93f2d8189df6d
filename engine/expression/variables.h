#pragma once

#include "engine/base/value.h"

#include <array>
#include <cstdint>
#include <vector>

namespace ndtune {

/// The values that differ between evaluations of an expression, by slot. Sizes and variants are constants instead.
using Variables = std::vector<Value>;

/// A set of slots, one bit each.
using Slots = std::uint64_t;

namespace slots {

inline constexpr std::array fixedNames{"lws_x",
                                       "lws_y",
                                       "lws_z",
                                       "slice",
                                       "compute_units",
                                       "max_group_size",
                                       "local_memory_bytes",
                                       "max_image_width",
                                       "max_image_height",
                                       "image_pitch_alignment",
                                       "is_cpu"};
inline constexpr std::size_t firstLocalSize = 0;
inline constexpr std::size_t sliceNumber = 3;
inline constexpr std::size_t firstDeviceFact = 4;
inline constexpr std::size_t firstParameter = fixedNames.size();
inline constexpr std::size_t maxParameters = 48;
/// A formula's i, and then the counters of its nested sums.
inline constexpr std::size_t firstIndex = 60;
inline constexpr std::size_t maxIndices = 4;
static_assert(firstParameter + maxParameters <= firstIndex);

constexpr Slots only(std::size_t slot)
{
    return Slots{1} << slot;
}

inline constexpr Slots none = 0;
inline constexpr Slots all = ~none;
inline constexpr Slots localSize = only(sliceNumber) - 1;
inline constexpr Slots slice = only(sliceNumber);
inline constexpr Slots parameters = ~(only(firstParameter) - 1);
inline constexpr Slots indices = ~(only(firstIndex) - 1);
/// What is known once the device and the parameters are chosen.
inline constexpr Slots configuration = ~(localSize | slice);

} // namespace slots

} // namespace ndtune
