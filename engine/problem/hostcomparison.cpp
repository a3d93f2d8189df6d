#include "engine/problem/hostcomparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace ndtune {

namespace {

void tally(Mismatch& mismatch, std::size_t index, double expected, double actual, const Tolerance& tolerance)
{
    if (!tolerance.admits(expected, actual) && mismatch.count++ == 0) {
        mismatch.first = index;
        mismatch.actual = actual;
        mismatch.expected = expected;
    }
}

} // namespace

Mismatch compareAcrossTypes(const MemorySpec& memory, TypedBytes expected, TypedBytes actual,
                            std::string_view paddingMask)
{
    const Tolerance tolerance =
        coarserTolerance(memory, expected.scalar, actual.scalar).scaledTo(expected.scalar, expected.bytes);
    Mismatch mismatch{.of = actual.size()};
    for (std::size_t index = 0; index < std::min(expected.size(), actual.size()); ++index) {
        if (paddingMask.empty() || paddingMask[index * sizeOf(actual.scalar) % paddingMask.size()] == 0)
            tally(mismatch, index, expected[index], actual[index], tolerance);
    }
    return mismatch;
}

Totals combinePartials(MemorySpec::Reduction reduction, std::size_t recordScalars, TypedBytes content,
                       std::string_view initial)
{
    using enum MemorySpec::Reduction;
    const std::size_t size = sizeOf(content.scalar);
    const std::size_t columns = std::min(recordScalars, content.size());
    Totals totals{std::vector<double>(columns, reduction == Sum ? 0 : reduction == Min ? HUGE_VAL : -HUGE_VAL)};
    std::vector<std::uint64_t> wrappingSums(columns);
    std::vector<double> magnitudes(columns);
    for (std::size_t index = 0; index < content.size(); ++index) {
        const auto bytes = content.bytes.substr(index * size, size);
        if (index * size < initial.size() && bytes == initial.substr(index * size, size))
            continue;
        const double value = content[index];
        double& total = totals.values[index % columns];
        total = reduction == Sum || std::isnan(value) ? total + value
                : reduction == Min                    ? std::min(total, value)
                                                      : std::max(total, value);
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes.data(), size);
        wrappingSums[index % columns] += bits;
        magnitudes[index % columns] += reduction == Sum && std::isfinite(value) ? std::abs(value) : 0;
    }
    for (std::size_t column = 0; column < columns; ++column) {
        totals.magnitude = std::max(totals.magnitude, magnitudes[column]);
        if (reduction == Sum && !isFloating(content.scalar))
            totals.values[column] = loadScalar(content.scalar, reinterpret_cast<const char*>(&wrappingSums[column]));
    }
    return totals;
}

Mismatch compareTotals(const Totals& expected, const Totals& actual, const Tolerance& tolerance)
{
    const Tolerance scaled{tolerance.absolute + tolerance.ofLargest * expected.magnitude, tolerance.relative};
    Mismatch mismatch{.of = actual.values.size()};
    for (std::size_t index = 0; index < std::min(expected.values.size(), actual.values.size()); ++index)
        tally(mismatch, index, expected.values[index], actual.values[index], scaled);
    return mismatch;
}

std::string toString(MemorySpec::Reduction reduction)
{
    return std::array{"", "sum", "min", "max"}.at(static_cast<std::size_t>(reduction));
}

} // namespace ndtune
