#pragma once

#include "engine/problem/problem.h"

#include <string>
#include <string_view>

namespace ndtune {

/// How far a value may be from the expected one.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    /// The share of the largest expected value that is still to be added to `absolute`.
    double ofLargest = 0;

    /// With `ofLargest` worked out for these expected values.
    Tolerance scaledTo(Scalar scalar, std::string_view expected) const;
    /// Equal values pass, and so do two NaNs.
    bool admits(double expected, double actual) const;
};

Tolerance toleranceOf(const MemorySpec& memory, Scalar scalar);
/// For a comparison of values of two types.
Tolerance coarserTolerance(const MemorySpec& memory, Scalar one, Scalar other);

/// One byte for each scalar of `actual`, 1 where it is out of tolerance. Empty where none is.
std::string differenceMask(Scalar scalar, std::string_view expected, std::string_view actual,
                           const Tolerance& tolerance);

/// Whether both hold the same records of this many bytes, in any order.
bool sameRecords(std::string_view expected, std::string_view actual, std::size_t recordBytes);

} // namespace ndtune
