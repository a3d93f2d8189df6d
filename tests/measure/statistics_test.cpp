#include "engine/measure/distributions.h"
#include "engine/measure/drift.h"
#include "engine/measure/pairedtest.h"
#include "engine/search/random.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ndtune::test {

using Decision = PairedTest::Decision;

TEST(Statistics, PoolsNoiseAcrossLevelsAndSetsOutliersAside)
{
    const std::vector<std::vector<double>> groups{{0.99, 1.01}, {4.99, 5.01, 5.0}, {2.0, 2.9, 2.02}, {7}};
    const Noise noise = pooledNoise(groups);
    EXPECT_EQ(noise.degrees, 4);
    EXPECT_NEAR(noise.deviation, std::sqrt(6e-4 / 4), 1e-9);
    EXPECT_EQ(noise.outlierRate, 1.0 / 8);
}

TEST(Statistics, ATypicalValueDiscountsSlowSamples)
{
    EXPECT_DOUBLE_EQ(typicalValue({1, 1.02}, 0.02), 1.01);
    EXPECT_DOUBLE_EQ(typicalValue({1, 3}, 0.02), 1.02);
    EXPECT_DOUBLE_EQ(typicalValue({9, 1, 2, 3, 4, 5, 6, 90}, 0.02), 4.5);
    EXPECT_DOUBLE_EQ(typicalValue({1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2}, 0.02), 1);
}

TEST(Statistics, DistributionsMatchTheirTables)
{
    EXPECT_NEAR(studentLimit(0.025, 4), 2.776, 1e-3);
    EXPECT_NEAR(studentTail(1.812, 10), 0.05, 1e-4);
    EXPECT_NEAR(fisherTail(4.965, 1, 10), 0.05, 1e-4);
    EXPECT_DOUBLE_EQ(signedRankDistribution(5)[0], 1.0 / 32);
    EXPECT_NEAR(signedRankDistribution(12)[13], 0.0212, 1e-4);
    EXPECT_NEAR(expectedExcess(0, 1), 0.3989, 1e-4);
}

TEST(PairedTest, AFewPairsAloneGiveStudentsInterval)
{
    const Gain gain = estimateGain({0.08, 0.09, 0.10, 0.11, 0.12}, {});
    EXPECT_NEAR(gain.value, 0.10, 1e-12);
    EXPECT_NEAR(gain.high - gain.value, 2.776 * 0.00707, 1e-4);
    const Gain pooled = estimateGain({0.08, 0.09, 0.10, 0.11, 0.12}, {.deviation = 0.011, .degrees = 20});
    EXPECT_LT(pooled.high, gain.high);
}

TEST(PairedTest, OneOutlierMakesNoGain)
{
    PairedTest test({.deviation = 0.01, .degrees = 20}, 2);
    test.add(2, 1);
    test.add(1, 1);
    EXPECT_EQ(test.decide(), Decision::NoGain);
}

TEST(PairedTest, ALargeGainNeedsOnePairWhereTheNoiseIsKnown)
{
    for (const auto& [degrees, decision] : {std::pair(2.0, Decision::Faster), std::pair(0.0, Decision::NoGain)}) {
        PairedTest test({.deviation = 0.02, .degrees = degrees}, 1);
        test.add(1.55, 1);
        EXPECT_EQ(test.decide(), decision);
    }
}

TEST(PairedTest, LeavesOutAPairThatIsKnownToBeDisturbed)
{
    PairedTest test({.deviation = 0.01, .degrees = 6}, 3);
    test.add(1.2, 1);
    test.add(1.2, 2.5, true);
    test.add(1.21, 1);
    EXPECT_EQ(test.decide(), Decision::Faster);
    EXPECT_NEAR(std::exp(test.gain().value), 1.205, 1e-3);
}

TEST(PairedTest, ThreeClosePairsCountWhereAllTimesMovedTogether)
{
    PairedTest test({.deviation = 0.4, .degrees = 6}, 3);
    test.add(1.16, 0.56);
    test.add(1.2, 0.58);
    test.add(1.22, 0.56);
    EXPECT_EQ(test.decide(), Decision::Faster);
}

TEST(PairedTest, ErrsInUnderOneOfTwentyOverAllItsLooks)
{
    Random random(1);
    for (const std::size_t cap : {2, 8, 40}) {
        int falseGains = 0;
        for (int attempt = 0; attempt < 400; ++attempt) {
            PairedTest test({}, cap);
            while (test.decide() == Decision::Open) {
                for (std::size_t count = test.pairsToNextLook(); count > 0; --count)
                    test.add(std::exp(0.05 * random.normal()), 1);
            }
            falseGains += test.decide() == Decision::Faster ? 1 : 0;
            EXPECT_TRUE(test.decide() != Decision::Faster || test.gain().low > 0);
        }
        EXPECT_LE(falseGains, 20) << cap;
        EXPECT_GT(falseGains, 0) << cap;
    }
}

TEST(PairedTest, ManyPairsShrugOffOutliers)
{
    std::vector<double> differences{0.9, -0.7};
    for (int step = -7; step <= 7; ++step)
        differences.push_back(0.1 + 0.002 * step);
    const Gain gain = estimateGain(differences, {});
    EXPECT_NEAR(gain.value, 0.1, 1e-3);
    EXPECT_GT(gain.low, 0.09);
    EXPECT_LT(gain.chance, 0.01);
}

TEST(PairedTest, StopsEarlyOnAClearAnswerAndAtTheCapOnAnyOther)
{
    const auto pairsUntil = [](Decision expected, double challengerMs, double wobble) {
        PairedTest test({}, 30);
        while (test.decide() == Decision::Open) {
            for (std::size_t count = test.pairsToNextLook(); count > 0; --count)
                test.add(1, challengerMs * std::exp(wobble * std::sin(2.4 * static_cast<double>(test.pairs()))));
        }
        EXPECT_EQ(test.decide(), expected);
        return test.pairs();
    };
    EXPECT_EQ(pairsUntil(Decision::Faster, 0.5, 0.005), 4U);
    EXPECT_EQ(pairsUntil(Decision::NoGain, 1.5, 0.005), 4U);
    EXPECT_EQ(pairsUntil(Decision::NoGain, 1, 0), 4U);
    EXPECT_EQ(pairsUntil(Decision::NoGain, 1, 0.1), 30U);
}

TEST(Drift, IsFoundAcrossConfigurationsAndNotInAnOutlier)
{
    std::vector<Series> drifting(2);
    std::vector<Series> steady(2);
    for (int moment = 0; moment <= 40; ++moment) {
        const double value = moment % 2 + 0.01 * std::sin(moment * moment);
        drifting[moment % 2].values.push_back(value - 0.01 * moment);
        steady[moment % 2].values.push_back(value + (moment == 0 ? 2 : 0));
        drifting[moment % 2].moments.push_back(moment);
        steady[moment % 2].moments.push_back(moment);
    }
    EXPECT_NEAR(Drift(drifting, 40).range(), 0.4, 0.02);
    EXPECT_NEAR(Drift(drifting, 40).at(20), 0.2, 0.02);
    EXPECT_FALSE(Drift(steady, 40));
}

} // namespace ndtune::test
