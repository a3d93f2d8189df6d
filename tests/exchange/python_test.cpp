#include "engine/exchange/python.h"

#include "engine/base/format.h"
#include "engine/expression/expression.h"
#include "tests/support/expect.h"

#include <random>

namespace ndtune::test {
namespace {

std::string evaluated(const std::string& text)
{
    const auto result = python::Evaluator().evaluate(python::parse(text));
    if (!result.list)
        return toString(result.scalar);
    std::string all;
    for (const Value& value : *result.list)
        all += toString(value) + " ";
    return all;
}

std::string repeated(const std::string& text, int times)
{
    std::string all;
    while (times-- > 0)
        all += text;
    return all;
}

TEST(Python, EvaluatesAsPythonDoes)
{
    for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
             {"7 / 2", "3.5"},
             {"-7 // 2", "-4"},
             {"-7 % 3", "2"},
             {"7 % -3", "-2"},
             {"32 % (8 / 16)", "0"},
             {"5.5 % -2", "-0.5"},
             {"-2 ** 2", "-4"},
             {"2 ** 3 ** 2", "512"},
             {"2 ** -1", "0.5"},
             {"(-1) ** 1001", "-1"},
             {"3 > 2 > 1", "true"},
             {"1 < 2 == 2", "true"},
             {"6 & 3 == 2", "true"},
             {"not 1 == 2", "true"},
             {"0 or 5", "5"},
             {"0 and 1 // 0", "0"},
             {"2 not in (1, 3)", "true"},
             {"'a' if 1 == 1.0 else 'b'", "a"},
             {"[4, 5, 6][-1] + True", "7"},
             {"max(2 * i for i in range(4))", "6"},
             {"math.ceil(9 / 2) + round(2.5) + int(-1.9)", "6"},
             {"[1, 2] + list(range(32, 96+1, 32))", "1 2 32 64 96 "},
             {"[2**i for i in range(5, 0, -1) if i % 2]", "32 8 2 "}})
        EXPECT_EQ(evaluated(text), expected) << text;
}

TEST(Python, RefusesWhatIsNotAnExpressionOrHasNoEnd)
{
    for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
             {"__import__('os').getcwd()", "expected the end"},
             {"open('x')", "no function 'open'"},
             {"lambda: 1", "expected the end"},
             {"1 +", "expected a value"},
             {"[1][1]", "no element 1"},
             {"1 % 0", "division by zero"},
             {"9 ** 9 ** 9", "too large"},
             {"1 << 9999999999", "too large"},
             {"99999999999999999999", "within 64 bits"},
             {"list(range(10 ** 12))", "limit of 65535 values"},
             {"[len([1 for a in range(60000)]) for b in range(60000)]", "steps"},
             {repeated("(", 100000), "deeper than the limit"},
             {repeated("-", 100000) + "1", "deeper than the limit"},
             {"1" + repeated("+1", 100000), "deeper than the limit"}})
        EXPECT_CONTAINS(messageOf([&] { evaluated(text); }), cause);

    python::Evaluator constants;
    const auto doubling = python::parse(repeated("(1 < ", 40) + "a" + repeated(" < 2)", 40));
    EXPECT_CONTAINS(messageOf([&] { python::translate(doubling, {"a"}, constants); }), "grows past the limit");
}

std::string randomExpression(std::mt19937& random, int depth)
{
    static const std::vector<std::string> leaves{"a", "b", "a", "b", "1", "2", "3", "0", "0.5", "-4"};
    static const std::vector<std::string> forms{"$ + $",        "$ - $",       "$ * $",         "$ / 4",
                                                "$ // $",       "$ % $",       "($)",           "($)",
                                                "-$",           "($ < $)",     "($ == $)",      "($ <= $ < $)",
                                                "($ and $)",    "($ or $)",    "(not $)",       "($ if $ else $)",
                                                "max($, $)",    "min([$, $])", "abs($)",        "(a & 6 | b ^ 1)",
                                                "(a << 2)",     "($) ** 2",    "($ in [1, $])", "[3, 1, 2][b]",
                                                "math.ceil($)", "int($)",      "floor($)",      "2 ** a"};
    if (depth == 0)
        return leaves[random() % leaves.size()];
    std::string text;
    for (const char c : forms[random() % forms.size()])
        text += c == '$' ? randomExpression(random, static_cast<int>(random() % static_cast<unsigned>(depth)))
                         : std::string(1, c);
    return text;
}

TEST(Python, ATranslationHasTheSameValue)
{
    std::mt19937 random(7);
    int compared = 0;
    for (int round = 0; round < 3000; ++round) {
        const std::string text = randomExpression(random, 4);
        const Value a = static_cast<std::int64_t>(random() % 15) - 7;
        const Value b = static_cast<std::int64_t>(random() % 6) - 3;
        python::Evaluator direct;
        direct.names = {{"a", {a}}, {"b", {b}}};
        python::Evaluator constants;
        python::Object expected;
        std::string asValue;
        try {
            expected = direct.evaluate(python::parse(text));
            asValue = python::translate(python::parse(text), {"a", "b"}, constants);
        } catch (const InputError&) {
            continue;
        }
        const Names names{{"a", Expression::constant(a)}, {"b", Expression::constant(b)}};
        const auto asCondition = python::translate(python::parse(text), {"a", "b"}, constants, true);
        SCOPED_TRACE(formatText("{} as {} with a={} b={}", text, asValue, toString(a), toString(b)));
        ASSERT_EQ(Expression::parse(asValue, names, {}).number(), toNumber(expected.scalar));
        ASSERT_EQ(Expression::parse(asCondition, names, {}).holds(), expected.isTrue());
        ++compared;
    }
    EXPECT_GT(compared, 2000);
}

} // namespace
} // namespace ndtune::test
