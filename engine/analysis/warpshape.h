#pragma once

#include <cstdint>

namespace ndtune {

/// How a device serves the memory accesses of work-items that run in step. On a CPU the lanes are those of a vector,
/// and a sector is a cache line. The sizes in bytes are powers of two.
struct WarpShape {
    static constexpr std::uint32_t maxLanes = 256;
    static constexpr std::uint32_t banks = 32;
    static constexpr std::uint32_t bankBytes = 4;

    std::uint32_t lanes = 32;
    std::uint32_t sectorBytes = 32; ///< the least that is fetched
    std::uint32_t lineBytes = 128;  ///< what the cache looks up at once

    bool operator==(const WarpShape&) const = default;
};

} // namespace ndtune
