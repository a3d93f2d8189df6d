#include "engine/expression/expression.h"
#include "tests/support/expect.h"

#include <rapidcheck/gtest.h>

#include <cmath>

namespace ndtune {

namespace {

Value valueOf(const std::string& text)
{
    const Names names{{"n", Expression::constant(std::int64_t{10})},
                      {"mode", Expression::constant(std::string("fast"))}};
    return Expression::parse(text, names, {"p.toml", 7}).value();
}

std::string faultOf(const std::string& text)
{
    return test::messageOf([&] { valueOf(text); });
}

} // namespace

TEST(Expression, FollowsC)
{
    const std::vector<std::pair<std::string, std::string>> cases{{"2 + 3 * 4", "14"},
                                                                 {"-7 / 2", "-3"},
                                                                 {"-7 % 2", "-1"},
                                                                 {"1 << 2 + 1", "8"},
                                                                 {"n - 3 - 2", "5"},
                                                                 {"0x1e+1", "31"},
                                                                 {"n > 5 ? 1 : 1 / 0", "1"},
                                                                 {"n == 10 || 1 / 0", "true"},
                                                                 {"not n == 3 and true", "true"},
                                                                 {"ceil_div(n, 4)", "3"},
                                                                 {"round_up(n, 4)", "12"},
                                                                 {"floor_div(-7, 2)", "-4"},
                                                                 {"floor_mod(-7, 2)", "1"},
                                                                 {"pow(2, 62)", "4611686018427387904"},
                                                                 {"log2(n)", "3"},
                                                                 {"max(1, n, 3)", "10"},
                                                                 {"n / 4.0", "2.5"},
                                                                 {"1e-1 * n", "1"},
                                                                 {"mode == 'fast' ? 'a' : 'b'", "a"},
                                                                 {"one_of(mode, 'slow', 'fast')", "true"}};
    for (const auto& [text, expected] : cases)
        EXPECT_EQ(toString(valueOf(text)), expected) << text;
}

TEST(Expression, NamesThePlaceAndTheCauseOfAFault)
{
    EXPECT_EQ(faultOf("n / (n - 10)"), "p.toml:7: in 'n / (n - 10)': division by zero");
    for (const char* text : {"9223372036854775807 + 1", "1 << 63", "pow(n, 19)", "99999999999999999999",
                             "(-9223372036854775807 - 1) / -1"})
        EXPECT_CONTAINS(faultOf(text), "overflows");
    EXPECT_CONTAINS(faultOf("m + 1"), "'m' is unknown");
    EXPECT_CONTAINS(faultOf("mode + 1"), "not a number");
    EXPECT_CONTAINS(faultOf("1 < n < 20"), "chained");
    EXPECT_CONTAINS(faultOf("(n"), "missing");
}

TEST(Expression, RefusesDeepNesting)
{
    std::string chain = "1";
    for (int term = 0; term < 100'000; ++term)
        chain += "+1";
    for (const std::string& text : {std::string(100'000, '('), std::string(100'000, '-'), chain})
        EXPECT_CONTAINS(faultOf(text), "limit of 200");
}

TEST(TextTemplate, ExpandsBraces)
{
    EXPECT_EQ(TextTemplate::parse("a_{2 * 3}_{{b}}", {}, {}).expand(), "a_6_{b}");
}

RC_GTEST_PROP(Expression, MultipliesExactlyOrRefuses, (std::int32_t high, std::int32_t low, std::int32_t factor))
{
    const std::int64_t left = std::int64_t{high} * 65536 + low;
    const std::string text = "(" + std::to_string(left) + ") * (" + std::to_string(factor) + ")";
    if (std::int64_t product = 0; __builtin_mul_overflow(left, factor, &product))
        RC_ASSERT(faultOf(text).find("overflows") != std::string::npos);
    else
        RC_ASSERT(std::get<std::int64_t>(valueOf(text)) == product);
}

} // namespace ndtune
