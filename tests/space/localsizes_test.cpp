#include "engine/space/aclcandidates.h"
#include "engine/space/localsizes.h"
#include "tests/support/expect.h"

#include <rapidcheck/gtest.h>

#include <algorithm>

namespace ndtune::test {

namespace {

LaunchRules rulesFor(const Size3& gws, std::uint64_t limit = 256)
{
    return {.gws = gws, .deviceGroupLimit = limit, .kernelGroupLimit = limit};
}

std::string listed(const LaunchRules& rules, const LocalSizeOptions& options = {})
{
    std::string text;
    for (const Configuration& each : listLocalSizes(rules, options).legal)
        text += toString(each);
    return text;
}

} // namespace

TEST(LocalSizes, FiltersAndExplainsSizesThatDoNotDivide)
{
    EXPECT_EQ(listed(rulesFor({757, 8, 1})), "{1,1,1}{1,2,1}{1,4,1}{1,8,1}");
    EXPECT_EQ(listed(rulesFor({97, 61, 1})), "{1,1,1}{97,1,1}{1,61,1}");
    const LocalSizes normal = listLocalSizes(rulesFor({757, 8, 1}), {.mode = Mode::Normal});
    EXPECT_EQ(normal.legal.size(), 3U);
    EXPECT_EQ(normal.excluded.at(0).reason, "ACL never tries a single work-item");
    EXPECT_EQ(normal.excluded.at(1).reason, "x does not divide the global size");
    EXPECT_EQ(normal.excluded.at(1).example.lws, (Size3{2, 1, 1}));
}

TEST(LocalSizes, ADeviceWithTinyLimitsStillHasOne)
{
    EXPECT_EQ(listed(rulesFor({64, 64, 1}, 1)), "{1,1,1}");
}

TEST(LocalSizes, OnlyOurModesGoBeyondTheKernelsLimit)
{
    LaunchRules rules{.gws = {32, 1, 1}, .deviceGroupLimit = 16, .kernelGroupLimit = 4};
    EXPECT_EQ(listed(rules), "{1,1,1}{2,1,1}{4,1,1}");
    rules.mayExceedKernelLimit = true;
    EXPECT_EQ(listed(rules), "{1,1,1}{2,1,1}{4,1,1}{8,1,1}{16,1,1}");
    EXPECT_EQ(listed(rules, {.mode = Mode::Normal}), "{2,1,1}{4,1,1}");
}

TEST(LocalSizes, AclsOldExhaustiveListIsBoundedByTheGlobalSize)
{
    LaunchRules rules = rulesFor({3, 1, 1});
    rules.padding = true;
    EXPECT_EQ(listed(rules, {.mode = Mode::Exhaustive, .aclRelease = AclRelease{20, 11}}), "{2,1,1}{3,1,1}");
    EXPECT_EQ(listed(rules), "{1,1,1}{2,1,1}{3,1,1}{4,1,1}");
}

TEST(LocalSizes, ARequiredSizeIsTheOnlyOne)
{
    LaunchRules rules = rulesFor({64, 64, 1});
    rules.requiredSize = {8, 4, 1};
    EXPECT_EQ(listed(rules), "{8,4,1}");
    EXPECT_EQ(listed(rules, {.mode = Mode::Normal}), "{8,4,1}");
}

TEST(LocalSizes, TheBatchSizeModifierIsSearchedOnRequest)
{
    EXPECT_EQ(listed(rulesFor({2, 1, 1}), {.mode = Mode::Rapid, .wbsm = true}), "{2,1,1} wbsm=-1{2,1,1}{2,1,1} wbsm=1");
    EXPECT_EQ(listLocalSizes(rulesFor({2, 1, 1}), {.wbsm = true}).legal.size(), 10U);
}

RC_GTEST_PROP(LocalSizes, AutoListsExactlyTheLegalSizesAndAclsLoseNoneUnexplained, (bool nonUniform))
{
    const auto draw = [](std::uint64_t most) {
        return *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(1, most + 1));
    };
    LaunchRules rules = rulesFor({draw(40), draw(12), draw(4)}, draw(64));
    rules.nonUniformGroups = nonUniform;
    std::vector<Configuration> expected;
    for (const Configuration& each : aclCandidates(rules.gws, Mode::Exhaustive, {}, false)) {
        if (!whyIllegal(rules, each.lws))
            expected.push_back(each);
    }
    RC_ASSERT((listLocalSizes(rules, {}).legal == expected));

    const LocalSizes normal = listLocalSizes(rules, {.mode = Mode::Normal});
    std::size_t accounted = normal.legal.size();
    for (const Exclusion& exclusion : normal.excluded)
        accounted += exclusion.count;
    RC_ASSERT(accounted == aclCandidates(rules.gws, Mode::Normal, {}, false).size());
}

} // namespace ndtune::test
