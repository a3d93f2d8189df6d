// The decisions of optimize, on invented profiles and times.

#include "engine/capture/comparedtime.h"
#include "engine/program/generalise.h"
#include "engine/program/kerneltrial.h"
#include "engine/program/optimizewording.h"
#include "engine/program/searchbudget.h"
#include "tests/support/expect.h"

#include <rapidcheck/gtest.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <set>

namespace ndtune::test {

namespace {

CapturedLaunch inventedLaunch(const std::string& kernel, std::uint64_t size, double ms, std::uint64_t count = 1)
{
    return {.key = kernel + "_" + std::to_string(size) + "_s0123456789ab_g76_MP12",
            .kernel = kernel,
            .device = "gpu",
            .gws = {size, 1, 1},
            .count = count,
            .deviceMs = ms,
            .arguments = {.known = true}};
}

KernelProfile inventedKernel(const std::vector<CapturedLaunch>& launches)
{
    return groupByKernel({}, {.launches = launches}).at(0);
}

TEST(Profiles, GroupSizesAndIgnoreARunThatCompiled)
{
    const Capture cold{.launches = {inventedLaunch("small", 64, 900), inventedLaunch("large", 64, 5)}};
    Capture warm{
        .launches = {inventedLaunch("small", 64, 1), inventedLaunch("large", 64, 6), inventedLaunch("large", 128, 4)}};
    warm.launches[1].arguments.constantScalars = warm.launches[2].arguments.constantScalars = {{1, "a"}, {2, "b"}};
    warm.launches[2].arguments.constantScalars[2] = "c";
    const auto kernels = groupByKernel(cold, warm);
    EXPECT_EQ(kernels.at(0).keys, "large_*_s0123456789ab_g76_MP12");
    EXPECT_DOUBLE_EQ(kernels[0].share, 0.9);
    EXPECT_EQ(kernels[0].sizesText(), "64 to 128");
    EXPECT_TRUE(kernels[0].arguments.varyingScalars.contains(2));
}

TEST(Profiles, WithoutTimesSaySo)
{
    const OptimizeReport report{.kernels = {{.name = "k", .outcome = KernelOutcome::OutOfReach}}};
    EXPECT_CONTAINS(profileSummary(report).at(0), "no usable times");
    EXPECT_LACKS(kernelTable(report.kernels).at(1), "0");
}

TEST(Samples, TheCostlyLoopBoundIsTunedAndTheCheapOneChecks)
{
    CapturedLaunch launch = inventedLaunch("k", 64, 203, 5);
    launch.arguments.varyingScalars = {1};
    launch.durations = {{0, 1, 3}, {2, 100, 200}};
    const auto samples = chooseSamples(inventedKernel({launch}));
    ASSERT_EQ(samples.size(), 2U);
    EXPECT_EQ(samples[0].occurrence, 2U);
    EXPECT_EQ(samples[1].role, KernelSample::Role::Check);
}

RC_GTEST_PROP(Samples, AreFewAndStayWithinTheBudget, ())
{
    std::vector<CapturedLaunch> launches;
    for (const auto size :
         *rc::gen::nonEmpty(rc::gen::container<std::set<std::uint64_t>>(rc::gen::inRange<std::uint64_t>(1, 1 << 20))))
        launches.push_back(inventedLaunch("k", size, *rc::gen::inRange(1, 1000)));
    const auto samples = chooseSamples(inventedKernel(launches));
    RC_ASSERT(!samples.empty() && samples.size() <= 4U);
    const double seconds = *rc::gen::inRange(1, 100);
    SearchBudget budget(seconds, samples);
    double given = 0;
    for (const KernelSample& sample : samples) {
        const double share = budget.take(sample).value_or(0);
        budget.spend(share);
        given += share;
    }
    RC_ASSERT(given > 0 && given <= seconds + 1e-9);
}

TEST(SearchBudgets, GoWhereMostCanBeSavedAndPassOnWhatIsLeft)
{
    const std::vector<KernelSample> samples{{.launchMs = 1, .coveredMs = 160}, {.launchMs = 1, .coveredMs = 10}};
    SearchBudget budget(90, samples);
    EXPECT_NEAR(budget.take(samples[0]).value(), 80, 1e-9);
    budget.spend(30);
    EXPECT_NEAR(budget.take(samples[1]).value(), 60, 1e-9);
    EXPECT_GT(SearchBudget(std::nullopt, {{.launchMs = 1100, .coveredMs = 1100}}).secondsLeft(), 40);
}

TEST(Rules, LoseThePartThatACheckSpeaksAgainst)
{
    const Row row{.lws = {32, 8, 1}, .gws = {1280, 720, 1}};
    std::vector<Size3> checked;
    const auto ruleWith = [&](CheckResult smaller, CheckResult awkward) {
        checked.clear();
        return checkedRule(row, {"k_*", row.gws, row.gws}, driverChoice, [&](const Size3& gws, const Size3& lws) {
            EXPECT_EQ(gws[0] % lws[0] + gws[1] % lws[1], 0U);
            checked.push_back(gws);
            return lws == row.lws ? smaller : awkward;
        });
    };
    EXPECT_EQ(ruleWith(CheckResult::NotSlower, CheckResult::NotSlower),
              (SizeRule{"k_*", {320, 180, 1}, {5120, 2880, 1}, true}));
    EXPECT_EQ(checked.size(), 2U);
    EXPECT_EQ(ruleWith(CheckResult::Slower, CheckResult::Slower),
              (SizeRule{"k_*", {960, 540, 1}, {5120, 2880, 1}, false}));
    EXPECT_EQ(checked.at(1), (Size3{640, 360, 1}));
    EXPECT_EQ(ruleWith(CheckResult::Unknown, CheckResult::NotSlower).value().minGws, (Size3{640, 360, 1}));
    EXPECT_FALSE(ruleWith(CheckResult::NotSlower, CheckResult::Wrong));
}

RC_GTEST_PROP(Rules, ThatDidHarmKeepTheirOwnSizeAndLoseTheOther, ())
{
    const auto anySize = [] {
        return Size3{*rc::gen::inRange<std::uint64_t>(1, 9000), *rc::gen::inRange<std::uint64_t>(1, 9000), 1};
    };
    const Size3 measured = anySize();
    const Size3 harmed = anySize();
    RC_PRE(measured != harmed);
    const SizeRule rule = ruleWithout({"k_*", {1, 1, 1}, {9000, 9000, 1}}, measured, harmed);
    const auto holds = [&](const Size3& gws) {
        return std::ranges::equal(rule.minGws, gws, std::less_equal()) &&
               std::ranges::equal(gws, rule.maxGws, std::less_equal());
    };
    RC_ASSERT(holds(measured) && !holds(harmed));
}

TEST(Gains, AreSeenPastARunThatWasHeldUp)
{
    const std::vector<double> without{20, 21, 20, 22, 21, 20, 21, 20};
    const ComparedTime disturbed = compareTimes(without, {15, 16, 60, 15, 15, 16, 15, 16}, true);
    EXPECT_EQ(disturbed.verdict, TimeVerdict::NoGain);
    EXPECT_TRUE(showsGain(disturbed));
    EXPECT_FALSE(showsGain(compareTimes(without, {21, 19, 20, 21, 15, 21, 20, 22}, true)));
}

class KernelTrials : public testing::Test {
protected:
    Row rowOf(std::uint64_t lws) const
    {
        return {.key = m_kernel.launches[0].key, .lws = {lws, 1, 1}, .device = "gpu"};
    }
    std::vector<Row> rowsAfter(const KernelTrial& trial) const
    {
        Table table = m_table;
        trial.applyTo(table);
        return table.rowsInEffect();
    }

    const KernelProfile m_kernel = inventedKernel({inventedLaunch("k", 64, 10)});
    const ComparedTime m_faster = compareTimes({10, 10.1, 10}, {5, 5, 5.1}, true);
    const ComparedTime m_same = compareTimes({10, 10.1, 10}, {10.1, 10, 10}, true);
    const ComparedTime m_slower = compareTimes({10, 10.1, 10}, {12, 12, 12.1}, true);
    KernelReport m_report;
    Table m_table;
};

TEST_F(KernelTrials, FallBackOnTheNextProposal)
{
    KernelTrial trial(m_kernel, m_report, {{{rowOf(8)}, "first"}, {{rowOf(16)}, "second"}}, m_table);
    EXPECT_FALSE(trial.judge(m_same, true, ""));
    EXPECT_TRUE(trial.judge(m_faster, true, ""));
    EXPECT_EQ(rowsAfter(trial), std::vector{rowOf(16)});
    EXPECT_EQ(m_report.outcome, KernelOutcome::Faster);
    EXPECT_CONTAINS(m_report.detail, "second; first showed no clear gain");
    EXPECT_FALSE(trial.judge(m_slower, true, ""));
    EXPECT_TRUE(rowsAfter(trial).empty());
    EXPECT_EQ(m_report.outcome, KernelOutcome::NotConfirmed);
}

TEST_F(KernelTrials, TheTablesOwnRowsStayUnlessTheyHarm)
{
    Row other{.key = inventedLaunch("k", 256, 0).key, .lws = {4, 1, 1}, .gws = {256, 1, 1}};
    Row narrowed = other;
    other.rule = std::make_shared<const SizeRule>(SizeRule{m_kernel.keys, {64, 1, 1}, {1024, 1, 1}});
    narrowed.rule = std::make_shared<const SizeRule>(SizeRule{m_kernel.keys, {128, 1, 1}, {1024, 1, 1}});
    m_table.put(rowOf(8));
    m_table.put(other);
    KernelTrial trial(m_kernel, m_report, {}, m_table);
    EXPECT_TRUE(trial.judge(m_same, true, ""));
    EXPECT_EQ(rowsAfter(trial).size(), 2U);
    EXPECT_FALSE(trial.judge(m_slower, true, ""));
    const std::vector<Row> left = rowsAfter(trial);
    ASSERT_EQ(left.size(), 1U);
    EXPECT_EQ(*left[0].rule, *narrowed.rule);
}

TEST_F(KernelTrials, NoRunsAreSpentOnAProposalThatPromisesLessThanTheOneDropped)
{
    KernelTrial trial(m_kernel, m_report, {{{rowOf(8)}, "first", 8}, {{rowOf(16)}, "second", 9.5}}, m_table);
    EXPECT_FALSE(trial.judge(compareTimes({10, 12, 10}, {9, 8, 11}, true), true, ""));
    EXPECT_FALSE(trial.hasRows());
}

TEST(ProgramWording, TheIntervalOfASlowerTimeIsOfTheSlowdown)
{
    OptimizeReport report;
    report.kernelShareOfWall = 0.5;
    report.kernels.emplace_back().outcome = KernelOutcome::Faster;
    report.comparison.wall = {
        .withMs = {2}, .speedup = 0.5, .speedupInterval = {0.4, 0.625}, .verdict = TimeVerdict::Slower};
    EXPECT_CONTAINS(programTimes(report), "2.00x slower (1.60 to 2.50)");
}

} // namespace

} // namespace ndtune::test
