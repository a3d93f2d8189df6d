#include "engine/expression/formula.h"

#include "tests/support/expect.h"

#include <numeric>
#include <set>

namespace ndtune::test {
namespace {

/// With the buffers x, the floats 0 to 99, and places, the ints 3, 1, 2.
std::vector<FormulaValue> sampled(const std::string& text, std::uint64_t count)
{
    std::vector<float> x(100);
    std::iota(x.begin(), x.end(), 0.0F);
    const std::array places{3, 1, 2};
    const Names names = formulaNames({{"n", Expression::constant(10)}}, {"x", "places"});
    return sampleFormula(Expression::parse(text, names, {"p.toml", 4}), count, [&](std::size_t buffer) {
        return buffer == 0 ? FormulaInput{Scalar::Float, {reinterpret_cast<const char*>(x.data()), 400}}
                           : FormulaInput{Scalar::Int, {reinterpret_cast<const char*>(places.data()), 12}};
    });
}

double formulaValue(const std::string& text)
{
    return sampled(text, 1).at(0).value;
}

TEST(Formula, ReadsAndAddsUp)
{
    EXPECT_EQ(formulaValue("sum(k, n, x[k] * x[k])"), 285);
    EXPECT_EQ(formulaValue("sum(k, n, 2 * x[99 - 3 * k])"), 1710);
    EXPECT_EQ(formulaValue("sum(k, n, x[k * k])"), 285);
    EXPECT_EQ(formulaValue("sum(k, n, k % 2 ? x[k] : 0)"), 25);
    EXPECT_EQ(formulaValue("sum(k, 3, x[places[k]] * k)"), 5);
    EXPECT_EQ(formulaValue("sum(row, n, x[row] * sum(column, row, x[row * n + column]))"), 21120);
    EXPECT_EQ(formulaValue("sum(k, 0, x[1000]) + sum(k, 1, x[7])"), 7);
}

TEST(Formula, CoversASmallBufferAndScattersOverALargeOne)
{
    for (std::uint64_t count = 0; count < 70; ++count) {
        std::set<std::uint64_t> seen;
        for (const auto& [index, value] : sampled("x[i] + 0.5", count)) {
            EXPECT_EQ(value, static_cast<double>(index) + 0.5);
            seen.insert(index);
        }
        EXPECT_EQ(seen.size(), count);
    }
    const std::uint64_t count = 1'000'000'000;
    const auto values = sampled("sum(k, 100000, x[0 * k])", count);
    EXPECT_EQ(values.at(0).index, count - 1);
    EXPECT_EQ(values.at(1).index, 0U);
    std::set<std::uint64_t> parts;
    for (const FormulaValue& each : values)
        parts.insert(each.index * 64 / count);
    EXPECT_EQ(parts.size(), 64U);
    EXPECT_LT(values.size(), 1000U);
}

TEST(Formula, NamesItsFaults)
{
    const auto message = [](const std::string& text) { return messageOf([&] { formulaValue(text); }); };
    EXPECT_CONTAINS(message("sum(k, 101, x[k])"), "p.toml:4: in 'sum(k, 101, x[k])', for i = 0: x[100] lies outside");
    EXPECT_CONTAINS(message("x[i - 1]"), "x[-1] lies outside");
    EXPECT_CONTAINS(message("x[0.5]"), "is an integer");
    EXPECT_CONTAINS(message("x + 1"), "'[' is missing");
    EXPECT_CONTAINS(message("sum(n, 2, 1)"), "needs a new name");
    EXPECT_CONTAINS(message("sum(k, 2, k) + k"), "'k' is unknown");
    EXPECT_CONTAINS(message("sum(k, 1 << 60, k)"), "more than the limit");
    EXPECT_CONTAINS(message("sum(a, 1, sum(b, 1, sum(c, 1, sum(d, 1, 1))))"), "nest deeper");
    EXPECT_CONTAINS(messageOf([] { Expression::parse("sum(k, 2, k)", {}, {}); }), "only a formula");
}

} // namespace
} // namespace ndtune::test
