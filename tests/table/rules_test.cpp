#include "engine/base/format.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/table/cheader.h"
#include "engine/table/rulelookup.h"
#include "engine/table/sizerule.h"
#include "engine/table/table.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

#include <rapidcheck/gtest.h>

#include <memory>
#include <random>

namespace ndtune::test {

namespace {

Row rowWithRule(const Size3& gws, const Size3& lws, bool fitsSize = true)
{
    const SizeRule rule{"blur_*_*_g76_MP12", {gws[0] / 4, gws[1] / 4, 1}, {gws[0] * 4, gws[1] * 4, 1}, fitsSize};
    return {.key = formatText("blur_{}_{}_g76_MP12", gws[0], gws[1]),
            .lws = lws,
            .gws = gws,
            .rule = std::make_shared<const SizeRule>(rule)};
}

Table tableWithRules()
{
    Table table;
    table.put(rowWithRule({1280, 720, 1}, {32, 8, 1}));
    table.put(rowWithRule({3840, 2160, 1}, {128, 2, 1}));
    table.put(rowWithRule({64, 64, 1}, {8, 8, 1}, false));
    table.put({.key = "blur_20000_20000_g76_MP12", .lws = {4, 4, 1}, .gws = {20000, 20000, 1}});
    return table;
}

TEST(SizeRules, APatternStandsOnlyForSizes)
{
    EXPECT_TRUE(matchesKeyPattern("blur_*_by*_s1", "blur_640x480_by16x8_s1"));
    for (const char* key : {"blur_3_640x480_s1", "blur__s1", "blur_640_s12", "blur_f32_s1", "blur_640"})
        EXPECT_FALSE(matchesKeyPattern("blur_*_s1", key)) << key;
}

TEST(SizeRules, TheNearestRowInRangeServes)
{
    const RuleIndex rules(tableWithRules());
    const auto nearest = [&](const Size3& gws) {
        const Row* row = rules.find(formatText("blur_{}_{}_g76_MP12", gws[0], gws[1]), "any", gws);
        return row != nullptr ? row->gws[0] : 0;
    };
    EXPECT_EQ(nearest({1920, 1080, 1}), 1280U);
    EXPECT_EQ(nearest({2560, 1440, 1}), 3840U);
    EXPECT_EQ(nearest({19999, 20000, 1}), 0U);
    EXPECT_FALSE(rules.covers("blur_1920_1080_g77_MP12"));
}

TEST(SizeRules, AnAwkwardSizeGetsASimilarGroupOrNone)
{
    const Row row = rowWithRule({1280, 720, 1}, {32, 8, 1});
    EXPECT_EQ(localSizeByRule(row, {1920, 1080, 1}), (Size3{32, 8, 1}));
    EXPECT_EQ(localSizeByRule(row, {1001, 777, 1}), (Size3{77, 3, 1}));
    EXPECT_EQ(localSizeByRule(row, {1001, 777, 1}, true), (Size3{32, 8, 1}));
    EXPECT_FALSE(localSizeByRule(row, {997, 773, 1}));
    EXPECT_FALSE(localSizeByRule(rowWithRule({1280, 720, 1}, {32, 8, 1}, false), {1001, 777, 1}));
}

TEST(SizeRules, ARewriteThatTakesAnySizeServesWhereTheFasterRowDoesNotDivide)
{
    Table table;
    Row plain = rowWithRule({1280, 720, 1}, {32, 8, 1});
    plain.timeMs = 1;
    Row coarsened = rowWithRule({1280, 720, 1}, {64, 4, 1});
    coarsened.key = "blur_1280_720_anysize_g76_MP12";
    coarsened.timeMs = 1.1;
    coarsened.rewrite = std::make_shared<const RewrittenKernel>(RewrittenKernel{.mapping = {2, {1, 4, 1}}});
    table.put(plain);
    table.put(coarsened);
    const RuleIndex rules(table);
    const auto sizeAt = [&](const Size3& gws, UsableRewrites usable) {
        return localSizeByRule(*rules.find(formatText("blur_{}_{}_g76_MP12", gws[0], gws[1]), "", gws, usable), gws);
    };
    EXPECT_EQ(sizeAt({1920, 1080, 1}, UsableRewrites::All), plain.lws);
    EXPECT_EQ(sizeAt({1001, 777, 1}, UsableRewrites::All), coarsened.lws);
    EXPECT_EQ(sizeAt({1001, 777, 1}, UsableRewrites::None), (Size3{77, 3, 1}));
}

RC_GTEST_PROP(SizeRules, GiveOnlyLegalSizes, ())
{
    const auto upTo = [](std::uint64_t limit) {
        return *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(1, limit));
    };
    const Row row = rowWithRule({1024, 1024, 1}, {upTo(65), upTo(9), upTo(3)});
    const Size3 gws{upTo(3000), upTo(3000), upTo(9)};
    const Size3 lws = localSizeByRule(row, gws).value_or(Size3{1, 1, 1});
    RC_ASSERT(volume(lws) <= volume(row.lws) && lws[2] <= row.lws[2]);
    RC_ASSERT(gws[0] % lws[0] + gws[1] % lws[1] + gws[2] % lws[2] == 0U);
}

TEST(SizeRules, TheCHeaderChoosesTheSame)
{
    const Table table = tableWithRules();
    const RuleIndex rules(table);
    std::string calls;
    std::string expected;
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        const std::uint64_t limit = round % 3 == 0 ? 200 : 8000;
        const Size3 gws = round == 0 ? Size3{20000, 20000, 1} : Size3{1 + random() % limit, 1 + random() % limit, 1};
        const std::string key = formatText("blur_{}_{}_g76_MP12", gws[0], gws[1]);
        calls += formatText("show(\"{}\", {}, {});\n", key, gws[0], gws[1]);
        const Row* own = table.find(key, "gpu");
        const Row* row = rules.find(key, "gpu", gws);
        const auto lws = own != nullptr ? own->lws : row != nullptr ? localSizeByRule(*row, gws) : std::nullopt;
        expected += (lws ? toString(*lws) : "none") + "\n";
    }
    const Scratch folder;
    folder.write("t.h", formatCHeader(table, "my"));
    const auto source = folder.write("main.c", R"(#include "t.h"
#include <stdio.h>
static void show(const char *key, unsigned long long x, unsigned long long y)
{
    const unsigned long long gws[3] = {x, y, 1};
    unsigned lws[3];
    if (my_choose(key, "gpu", gws, lws))
        printf("{%u,%u,%u}\n", lws[0], lws[1], lws[2]);
    else
        puts("none");
}
int main(void) {)" + calls + "return 0; }\n");
    const auto built = runProgram({"/usr/bin/env", "cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", source,
                                   "-o", folder.path("main")});
    ASSERT_EQ(built.status, 0) << built.err;
    EXPECT_EQ(runProgram({folder.path("main")}).out, expected);
    EXPECT_CONTAINS(expected, "none");
}

} // namespace

} // namespace ndtune::test
