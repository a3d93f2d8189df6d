#include "engine/problem/hostcomparison.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

namespace ndtune::test {

namespace {

using Reduction = MemorySpec::Reduction;

std::string storedAs(Scalar scalar, const std::vector<double>& values)
{
    std::string bytes(values.size() * sizeOf(scalar), '\0');
    for (std::size_t index = 0; index < values.size(); ++index)
        storeScalar(scalar, values[index], &bytes[index * sizeOf(scalar)]);
    return bytes;
}

/// What a kernel leaves in a zeroed buffer when each group adds up its own values in 8 bits.
Totals wrappedGroupSums(const std::vector<std::uint8_t>& values, std::size_t group)
{
    std::string partials(values.size(), '\0');
    for (std::size_t index = 0; index < values.size(); ++index)
        partials[index / group] = static_cast<char>(partials[index / group] + values[index]);
    return combinePartials(Reduction::Sum, 1, {Scalar::UChar, partials}, std::string(values.size(), '\0'));
}

} // namespace

RC_GTEST_PROP(Partials, AddUpAlikeInAnyGroupsButNotWithAMistake, ())
{
    auto values = *rc::gen::nonEmpty<std::vector<std::uint8_t>>();
    const Totals right = wrappedGroupSums(values, *rc::gen::inRange<std::size_t>(1, 20));
    const auto group = *rc::gen::inRange<std::size_t>(1, 20);
    RC_ASSERT(compareTotals(right, wrappedGroupSums(values, group), {}).count == 0U);
    values[*rc::gen::inRange<std::size_t>(0, values.size())] ^= 1;
    RC_ASSERT(compareTotals(right, wrappedGroupSums(values, group), {}).count == 1U);
}

TEST(Partials, LeaveOutWhatWasNotWrittenAndKeepRecordsApart)
{
    const std::string initial = storedAs(Scalar::Float, {0, 0, 0, 0, 0, 0});
    const std::string content = storedAs(Scalar::Float, {3, -8, 5, -2, 0, 0});
    const auto combined = [&](Reduction reduction) {
        return combinePartials(reduction, 2, {Scalar::Float, content}, initial).values;
    };
    EXPECT_EQ(combined(Reduction::Min), (std::vector<double>{3, -8}));
    EXPECT_EQ(combined(Reduction::Max), (std::vector<double>{5, -2}));
    EXPECT_EQ(combined(Reduction::Sum), (std::vector<double>{8, -10}));
}

TEST(Partials, ANaNAmongThemIsNotLost)
{
    const std::string content = storedAs(Scalar::Float, {1, NAN, 2});
    for (const Reduction reduction : {Reduction::Sum, Reduction::Min, Reduction::Max})
        EXPECT_TRUE(std::isnan(combinePartials(reduction, 1, {Scalar::Float, content}, "").values.at(0)));
}

TEST(AcrossTypes, TheCoarserTypeSetsTheTolerance)
{
    const std::string exact = storedAs(Scalar::Double, {0.1, 1.0 / 3, 100});
    const auto mismatch = [&](Scalar scalar, const std::vector<double>& values) {
        return compareAcrossTypes({}, {Scalar::Double, exact}, {scalar, storedAs(scalar, values)}, "");
    };
    EXPECT_EQ(mismatch(Scalar::Half, {0.1, 1.0 / 3, 100}).count, 0U);
    EXPECT_EQ(mismatch(Scalar::Float, {0.1, 1.0 / 3, 100}).count, 0U);
    const Mismatch off = mismatch(Scalar::Float, {0.1, 1.0 / 3, 100.5});
    EXPECT_EQ(off.count, 1U);
    EXPECT_EQ(off.first, 2U);
    EXPECT_EQ(off.expected, 100);
}

} // namespace ndtune::test
