#include "engine/data/randomfill.h"

#include "engine/data/scene.h"

#include <cmath>
#include <cstring>

namespace ndtune {

void RandomFill::write(std::uint64_t first, std::span<char> bytes) const
{
    const std::size_t size = sizeOf(scalar);
    const bool floating = isFloating(scalar);
    char* next = bytes.data();
    for (std::uint64_t index = first, end = first + bytes.size() / size; index < end; ++index, next += size) {
        const double unit = static_cast<double>(static_cast<std::int64_t>(scramble(seed + index) >> 11)) * 0x1p-53;
        const double value = floating ? low + unit * (high - low) : std::floor(low + unit * (high - low + 1));
        // The commonest type skips the dispatch, which halves the time for a large buffer.
        if (scalar == Scalar::Float) {
            const auto single = static_cast<float>(value);
            std::memcpy(next, &single, sizeof(single));
        } else {
            storeScalar(scalar, value, next);
        }
    }
}

} // namespace ndtune
