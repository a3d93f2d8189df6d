#include "engine/measure/statistics.h"
#include "engine/search/gaussianprocess.h"
#include "engine/search/groupcosts.h"
#include "tests/search/simulation.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace ndtune::test {

namespace {

/// Points at 0, 1, 2 and so on, with a length of 2 and a variance of 1.
GaussianProcess processOnALine(std::size_t count)
{
    GaussianProcess process({.dimensions = {{{0.25}}}, .smooth = {1}, .own = {0}});
    std::vector<ModelPoint> points;
    for (std::size_t place = 0; place < count; ++place)
        points.push_back({.place = {static_cast<float>(place)}});
    process.extend(points);
    return process;
}

double matern(double distance)
{
    const double scaled = std::sqrt(3.0) * distance / 2;
    return (1 + scaled) * std::exp(-scaled);
}

} // namespace

TEST(GaussianProcess, MatchesTheClosedFormForTwoObservations)
{
    GaussianProcess process = processOnALine(5);
    process.observe(0, 0.1);
    process.observe(3, 0.2);
    process.setValues(std::vector<GaussianProcess::Observed>{{1}, {-2}});
    const double between = matern(3);
    const double determinant = 1.1 * 1.2 - between * between;
    for (std::size_t point = 0; point < 5; ++point) {
        const double first = matern(static_cast<double>(point));
        const double second = matern(std::abs(static_cast<double>(point) - 3));
        const double firstWeight = (1.2 * first - between * second) / determinant;
        const double secondWeight = (1.1 * second - between * first) / determinant;
        EXPECT_NEAR(process.mean(point), firstWeight - 2 * secondWeight, 1e-4);
        EXPECT_NEAR(process.variance(point), 1 - firstWeight * first - secondWeight * second, 1e-4);
    }
    // The whitening matrix W has W'W equal to the inverse of the observations' covariance.
    const std::vector<float> whitening = process.whitening();
    EXPECT_NEAR(whitening[0] * whitening[0] + whitening[1] * whitening[1], 1.2 / determinant, 1e-4);
    EXPECT_NEAR(whitening[1] * whitening[3], -between / determinant, 1e-4);
}

TEST(GaussianProcess, PointsAddedLaterGetTheSamePrediction)
{
    GaussianProcess whole = processOnALine(4);
    GaussianProcess grown = processOnALine(3);
    for (GaussianProcess* process : {&whole, &grown}) {
        process->observe(2, 0.01);
        process->observe(0, 0.01);
    }
    grown.extend(std::vector<ModelPoint>{{.place = {3}}});
    for (GaussianProcess* process : {&whole, &grown})
        process->setValues(std::vector<GaussianProcess::Observed>{{1}, {0.5}});
    EXPECT_NEAR(grown.mean(3), whole.mean(3), 1e-6);
    EXPECT_NEAR(grown.variance(3), whole.variance(3), 1e-6);
}

TEST(GaussianProcess, ACeilingOnlyLowersTheMean)
{
    GaussianProcess process = processOnALine(1);
    process.observe(0, 0);
    process.setValues(std::vector<GaussianProcess::Observed>{{1, true}});
    EXPECT_EQ(process.mean(0), 0);
    process.setValues(std::vector<GaussianProcess::Observed>{{-1, true}});
    EXPECT_NEAR(process.mean(0), -1, 1e-4);
}

TEST(GaussianProcess, ExpectedImprovementIsNearTheNormalDistributions)
{
    const std::vector<float> means{-3, -1, 0, 1};
    std::vector<float> gains(means.size());
    processOnALine(means.size()).addExpectedImprovement(means, 0, 1, gains);
    for (std::size_t point = 0; point < means.size(); ++point)
        EXPECT_NEAR(gains[point], expectedExcess(-means[point], 1), 0.02);
}

TEST(GaussianProcess, LearnsWhichCoordinateMatters)
{
    Covariance covariance{.dimensions = {{{1}}, {{1}}}, .smooth = {1}, .own = {0.01}};
    Random random(1);
    std::vector<ModelPoint> points;
    std::vector<double> values;
    for (int point = 0; point < 40; ++point) {
        points.push_back({.place = {static_cast<float>(random.fraction()), static_cast<float>(random.fraction())}});
        values.push_back(std::sin(8 * points.back().place[0]));
    }
    covariance.learn(points, values, std::vector(values.size(), 1e-4));
    EXPECT_GT(covariance.dimensions[0].weight.value, 10 * covariance.dimensions[1].weight.value);
}

TEST(GroupCosts, CountTheSectorsThatAWarpTouchesInAnyOrderOfLanes)
{
    const GroupCosts costs(localSizeSearch({256, 256, 256}));
    for (const LaneOrder& order : {xFirst, LaneOrder{2, 0, 1}}) {
        for (const Size3& lws : {Size3{32, 2, 1}, Size3{4, 64, 1}, Size3{2, 4, 32}, Size3{1, 1, 64}}) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                std::set<Size3> sectors;
                for (std::uint64_t lane = 0; lane < 32; ++lane) {
                    Size3 id{};
                    std::uint64_t rest = lane;
                    for (const std::size_t each : order) {
                        id[each] = rest % lws[each];
                        rest /= lws[each];
                    }
                    id[axis] /= 8;
                    sectors.insert(id);
                }
                EXPECT_FLOAT_EQ(costs.of(lws, order)[GroupCosts::WarpSectors + GroupCosts::costsPerAxis * axis],
                                static_cast<float>(sectors.size()) / 4)
                    << toString(lws) << axis;
            }
        }
    }
}

TEST(GroupCosts, IdleLanesCostNothingWhileSchedulersAreIdleToo)
{
    RunInfo info;
    info.device.computeUnits = 128;
    const auto idleLanes = [&info](std::uint64_t items, std::uint64_t group) {
        info.rules.gws = {items, 1, 1};
        return GroupCosts(info).of({group, 1, 1})[GroupCosts::IdleLanes];
    };
    EXPECT_FLOAT_EQ(idleLanes(2048, 8), 1);
    EXPECT_FLOAT_EQ(idleLanes(2048, 1), 4);
    EXPECT_FLOAT_EQ(idleLanes(1 << 20, 8), 4);
}

} // namespace ndtune::test
