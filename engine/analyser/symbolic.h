#pragma once

#include "engine/analysis/polynomial.h"

#include <vector>

namespace ndtune {

/// What a pointer may point into, or the image that a handle stands for.
struct Pointee {
    enum class Kind { Argument, LocalArray, Variable };

    Kind kind = Kind::Argument;
    std::size_t index = 0;
    const void* variable = nullptr;
    std::vector<std::size_t> fields; ///< the way to a member of that variable
    bool somewhereInside = false;    ///< of that member, as after indexing an array

    auto operator<=>(const Pointee&) const = default;
};

/// What is known of an expression's value. Of a floating-point number, that is only what it depends on.
struct Symbolic {
    Polynomial number; ///< for a pointer, the offset in bytes
    std::set<Pointee> pointees;
    std::vector<Symbolic> parts; ///< lanes, members or elements; none where they are not told apart

    bool operator==(const Symbolic&) const = default;
};

} // namespace ndtune
