#include "engine/qt/axiseffects.h"
#include "engine/qt/prediction.h"
#include "engine/qt/sweeptimes.h"
#include "tests/support/expect.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace ndtune::test {

namespace {

double bowlMs(const Configuration& configuration)
{
    const double x = std::log2(static_cast<double>(configuration.lws[0])) - 4;
    const double y = std::log2(static_cast<double>(configuration.lws[1])) - 1;
    return std::exp(0.08 * x * x + 0.01 * y * y);
}

/// Powers of two up to 128 by 128, of which every `step`th is measured.
RunIndex bowlRun(std::size_t step)
{
    std::vector<Configuration> legal;
    for (unsigned x = 0; x < 8; ++x) {
        for (unsigned y = 0; y < 8; ++y)
            legal.push_back({.lws = {1U << x, 1U << y, 1}});
    }
    Run run;
    run.info.space = std::make_shared<const Space>(Space::of(legal));
    run.info.baseline = run.info.origin = legal[0];
    for (std::size_t place = 0; place < legal.size(); place += step)
        run.add({.configuration = legal[place], .outcome = {.ms = bowlMs(legal[place])}});
    return RunIndex(std::move(run));
}

TEST(Prediction, AThirdOfASmoothSpaceTellsTheRest)
{
    const RunIndex index = bowlRun(3);
    const std::vector<float> predicted = TimePredictor(index).predict();
    ASSERT_EQ(predicted.size(), 64U);
    for (std::size_t point = 0; point < predicted.size(); ++point)
        EXPECT_NEAR(predicted[point] / bowlMs(index.info().space->configuration(point)), 1, 0.25) << point;
    EXPECT_TRUE(TimePredictor(bowlRun(20)).predict().empty()) << "too few times";
}

TEST(AxisEffects, TheAxisThatCostsMostComesFirst)
{
    const std::vector<AxisEffect> effects = axisEffects(bowlRun(1));
    ASSERT_EQ(effects.size(), 2U);
    EXPECT_EQ(effects[0].axis, "lws_x");
    EXPECT_NEAR(effects[0].largest, std::exp(0.08 * 16), 1e-9);
    EXPECT_NEAR(effects[1].largest, std::exp(0.01 * 36), 1e-9);
    EXPECT_EQ(effects[0].steps.at(4).slowdown, 1);
}

TEST(AxisEffects, AreCalledRoughUntilEveryCandidateIsTried)
{
    EXPECT_CONTAINS(effectsCaveat(bowlRun(4)).toStdString(), "rough: 16 of 64 candidates");
    EXPECT_TRUE(effectsCaveat(bowlRun(1)).isEmpty());
}

TEST(AxisEffects, AFilterKeepsWhatMeetsEveryTerm)
{
    const RunIndex index = bowlRun(1);
    const auto count = [&](const char* text) {
        const TrialFilter filter(text, index);
        return std::ranges::count_if(index.run().trials(),
                                     [&](const Trial& trial) { return filter.admits(trial.configuration); });
    };
    EXPECT_EQ(count(""), 64);
    EXPECT_EQ(count("x>=32 lws_y<4"), 6);
    EXPECT_EQ(count("x!=1 y=2"), 7);
    EXPECT_CONTAINS(messageOf([&] { count("TILE=2"); }), "no axis 'TILE'");
    EXPECT_CONTAINS(messageOf([&] { count("x"); }), "no term");
}

TEST(Sweep, EndsInOneSizeOrInRanges)
{
    SweepTimes sweep{.sizes = {"64", "128", "256"},
                     .candidates = {{.lws = {8, 1, 1}}, {.lws = {128, 1, 1}}},
                     .ms = {{1, 0}, {2, 1.96}, {4, 3.9}}};
    EXPECT_EQ(sweep.conclusion().toStdString(), "One size is within 3% everywhere: {8,1,1}.");
    sweep.ms[2][1] = 3;
    EXPECT_EQ(sweep.conclusion().toStdString(),
              "No one size is within 3% everywhere. Use {8,1,1} from 64 to 128; {128,1,1} at 256.");
}

RC_GTEST_PROP(Sweep, EverySizeLiesInOneRangeWhoseCandidateServesIt, ())
{
    const auto times = rc::gen::container<std::vector<int>>(3, rc::gen::inRange(100, 110));
    SweepTimes sweep{.candidates = std::vector<Configuration>(3)};
    for (const std::vector<int>& each : *rc::gen::container<std::vector<std::vector<int>>>(times))
        sweep.ms.emplace_back(each.begin(), each.end());
    std::size_t next = 0;
    for (const auto& [first, last, candidate] : sweep.ranges()) {
        RC_ASSERT(first == next);
        for (; next <= last; ++next)
            RC_ASSERT(sweep.loss(next, candidate) <= SweepTimes::tolerance);
    }
    RC_ASSERT(next == sweep.ms.size());
}

} // namespace

} // namespace ndtune::test
