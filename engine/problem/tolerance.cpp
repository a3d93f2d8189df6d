#include "engine/problem/tolerance.h"

#include <algorithm>
#include <cmath>

namespace ndtune {

Tolerance Tolerance::scaledTo(Scalar scalar, std::string_view expected) const
{
    double largest = 0;
    for (std::size_t at = 0, size = sizeOf(scalar); ofLargest > 0 && at + size <= expected.size(); at += size) {
        if (const double value = loadScalar(scalar, &expected[at]); std::isfinite(value))
            largest = std::max(largest, std::abs(value));
    }
    return {absolute + ofLargest * largest, relative, 0};
}

bool Tolerance::admits(double expected, double actual) const
{
    if (!std::isfinite(expected))
        return std::isnan(expected) ? std::isnan(actual) : expected == actual;
    return std::abs(actual - expected) <= absolute + relative * std::abs(expected);
}

Tolerance toleranceOf(const MemorySpec& memory, Scalar scalar)
{
    if (memory.tolerance || memory.relativeTolerance || !isFloating(scalar))
        return {memory.tolerance ? memory.tolerance.number() : 0,
                memory.relativeTolerance ? memory.relativeTolerance.number() : 0};
    const double relative = scalar == Scalar::Half ? 1e-2 : scalar == Scalar::Float ? 1e-4 : 1e-10;
    return {0, relative, relative / 100};
}

Tolerance coarserTolerance(const MemorySpec& memory, Scalar one, Scalar other)
{
    return std::ranges::max(toleranceOf(memory, one), toleranceOf(memory, other), {}, &Tolerance::relative);
}

std::string differenceMask(Scalar scalar, std::string_view expected, std::string_view actual,
                           const Tolerance& tolerance)
{
    const Tolerance limit = tolerance.scaledTo(scalar, expected);
    const bool exact = !isFloating(scalar) && limit.absolute == 0 && limit.relative == 0;
    const std::size_t size = sizeOf(scalar);
    std::string mask;
    for (std::size_t at = 0; at + size <= std::min(expected.size(), actual.size()); at += size) {
        if (expected.substr(at, size) == actual.substr(at, size))
            continue;
        if (exact || !limit.admits(loadScalar(scalar, &expected[at]), loadScalar(scalar, &actual[at]))) {
            mask.resize(actual.size() / size);
            mask[at / size] = 1;
        }
    }
    return mask;
}

bool sameRecords(std::string_view expected, std::string_view actual, std::size_t recordBytes)
{
    const auto sorted = [&](std::string_view bytes) {
        std::vector<std::string_view> records;
        for (std::size_t at = 0; at < bytes.size(); at += recordBytes)
            records.push_back(bytes.substr(at, recordBytes));
        std::ranges::sort(records);
        return records;
    };
    return expected == actual || sorted(expected) == sorted(actual);
}

} // namespace ndtune
