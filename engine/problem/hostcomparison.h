#pragma once

#include "engine/problem/tolerance.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ndtune {

// Comparisons that need more than two buffers of one type, value by value.

/// A buffer's content, and the type of its scalars.
struct TypedBytes {
    Scalar scalar = Scalar::UChar;
    std::string_view bytes;

    std::size_t size() const { return bytes.size() / sizeOf(scalar); }
    double operator[](std::size_t index) const { return loadScalar(scalar, &bytes[index * sizeOf(scalar)]); }
};

struct Mismatch {
    std::uint64_t count = 0; ///< 0 where all agree
    std::uint64_t of = 0;
    std::uint64_t first = 0;
    double actual = 0;
    double expected = 0;
};

/// Compares by value where the types differ, within the tolerance of the coarser one.
Mismatch compareAcrossTypes(const MemorySpec& memory, TypedBytes expected, TypedBytes actual,
                            std::string_view paddingMask);

/// The results of all groups, combined into one value for each scalar of a record.
struct Totals {
    std::vector<double> values;
    double magnitude = 0; ///< of the terms, to which rounding errors are proportional
};

/// Values that are as in `initial` were not written, and are left out. Integer sums wrap as their type does.
Totals combinePartials(MemorySpec::Reduction reduction, std::size_t recordScalars, TypedBytes content,
                       std::string_view initial);

Mismatch compareTotals(const Totals& expected, const Totals& actual, const Tolerance& tolerance);

/// "sum", "min" or "max", as the key `reduce` spells it.
std::string toString(MemorySpec::Reduction reduction);

} // namespace ndtune
