#include "engine/session/commonsize.h"
#include "tests/search/simulation.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

namespace ndtune::test {

namespace {

/// Each target has a valley of its own.
class CommonSizes : public testing::Test {
protected:
    void tune(const std::string& key, const Size3& gws, const Size3& bottom, const std::string& stage = "only")
    {
        RunInfo info = localSizeSearch(gws);
        info.key = key + stage;
        info.target.target = key;
        info.stages = {stage};
        bottoms[info.key] = bottom;
        Simulation device(valleyAt(bottom), {.noise = 0.005});
        runs.push_back(searchQuietly({info}, device));
    }

    std::vector<CommonSize> choose(const Size3& wrongSize = {7, 7, 7})
    {
        return chooseCommonSizes(runs, [&](const RunInfo& info, const auto& configurations, unsigned) {
            std::vector<Measurement> measurements;
            for (const Configuration& each : configurations) {
                const bool wrong = each.lws == wrongSize && info.key == runs.back().info.key;
                measurements.push_back({each,
                                        Phase::Manual,
                                        {.status = wrong ? Status::Wrong : Status::Ok,
                                         .ms = valleyAt(bottoms.at(info.key))(each),
                                         .checked = true}});
            }
            return measurements;
        });
    }

    std::vector<ndtune::Run> runs;
    std::map<std::string, Size3> bottoms;
};

} // namespace

TEST_F(CommonSizes, LiesBetweenTheTargetsOwnAndSaysWhatItCosts)
{
    tune("small", {256, 1, 1}, {8, 1, 1});
    tune("large", {1024, 1, 1}, {32, 1, 1});
    const CommonSize choice = choose().at(0);
    EXPECT_EQ(choice.best.value().lws, (Size3{16, 1, 1}));
    EXPECT_EQ(choice.costs.at(1).ownBest.lws, (Size3{32, 1, 1}));
    EXPECT_NEAR(choice.costs.at(1).slowdown(), 1.1, 1e-9);
    EXPECT_NEAR(choice.meanSlowdown(), 1.1, 1e-9);
    EXPECT_NE(choose({16, 1, 1}).at(0).best.value().lws, (Size3{16, 1, 1}));
}

TEST_F(CommonSizes, MustBeLegalEverywhere)
{
    tune("even", {256, 1, 1}, {32, 1, 1});
    tune("less even", {48, 1, 1}, {24, 1, 1});
    EXPECT_EQ(choose().at(0).best.value().lws, (Size3{16, 1, 1}));
    tune("prime", {97, 1, 1}, {97, 1, 1});
    EXPECT_EQ(choose().at(0).best.value().lws, driverChoice);
}

TEST_F(CommonSizes, EachStageOfAPipelineGetsItsOwn)
{
    for (const char* target : {"small", "large"}) {
        tune(target, {256, 1, 1}, {4, 1, 1}, "across");
        tune(target, {256, 1, 1}, {64, 1, 1}, "down");
    }
    const auto choices = choose();
    ASSERT_EQ(choices.size(), 2U);
    EXPECT_EQ(choices[1].stage, "down");
    EXPECT_EQ(choices[1].best.value().lws, (Size3{64, 1, 1}));
}

TEST(CommonSizeOption, ReportsTheChoiceForRecordedSpaces)
{
    const Scratch scratch;
    const std::string header = "lws_x,status,times_ms\n0,ok,3\n";
    const Finished finished =
        runNdtune({"tune", scratch.write("a.csv", header + "4,ok,1\n8,ok,1.25\n16,ok,2\n"),
                   scratch.write("b.csv", header + "4,ok,2\n8,ok,1.5\n16,ok,1\n32,ok,0.9\n"), "--common"});
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_CONTAINS(finished.out, "Best over all targets: {8,1,1}");
    EXPECT_CONTAINS(finished.out, "+25.0%");
    EXPECT_CONTAINS(finished.out, "+66.7%");
}

} // namespace ndtune::test
