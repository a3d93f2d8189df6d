#pragma once

#include "engine/data/elementtype.h"

#include <cstdint>
#include <span>

namespace ndtune {

/// Scalars that are uniform from `low` to `high`. Each depends only on the seed and its index.
struct RandomFill {
    std::uint64_t seed = 0;
    double low = 0;
    double high = 1;
    Scalar scalar = Scalar::Float;

    /// Fills the bytes with the scalars from index `first` on.
    void write(std::uint64_t first, std::span<char> bytes) const;
};

} // namespace ndtune
