#include "engine/base/text.h"
#include "tests/search/listener.h"
#include "tests/search/simulation.h"
#include "tests/support/expect.h"

#include <algorithm>

// What users of other tuners met, and what the verdict must be worth. The seeds are fixed, so the counts are too.

namespace ndtune::test {

namespace {

const Simulation::Times equalTimes = [](const Configuration&) { return 1.0; };

/// Of 100 searches, how many give a result that passes.
int share(RunInfo info, const Simulation::Times& times, const Disturbance& disturbance,
          const std::function<bool(const Result&)>& passes)
{
    int count = 0;
    for (info.seed = 1; info.seed <= 100; ++info.seed) {
        Simulation device(times, disturbance, info.seed);
        count += passes(*searchQuietly({info}, device).result) ? 1 : 0;
    }
    return count;
}

bool isFaster(const Result& result)
{
    return result.verdict == Verdict::Faster;
}

std::string warningsOf(const Result& result)
{
    return join(result.warnings, "\n");
}

} // namespace

TEST(Verdict, EqualSizesGiveNoGainUnderNoiseOutliersOrDrift)
{
    for (const Mode mode : {Mode::Auto, Mode::Normal}) {
        int falseGains = 0;
        for (const Disturbance& disturbance : {Disturbance{.noise = 0.05},
                                               {.noise = 0.02, .outlierRate = 0.1},
                                               {.noise = 0.01, .drift = -0.01},
                                               {.noise = 0.02, .spellRate = 0.02}})
            falseGains += share(localSizeSearch({32, 4, 1}, mode), equalTimes, disturbance, isFaster);
        EXPECT_LE(falseGains, 20) << toString(mode);
    }
}

TEST(Verdict, ARealGainIsFoundAndItsIntervalCoversIt)
{
    const auto times = [](const Configuration& it) { return it.lws == Size3{8, 2, 1} ? 0.9 : 1.0; };
    const RunInfo info = localSizeSearch({32, 4, 1});
    EXPECT_GE(share(info, times, {.noise = 0.03},
                    [](const Result& result) { return isFaster(result) && result.best.lws == Size3{8, 2, 1}; }),
              90);
    const int covered = share(info, times, {.noise = 0.03}, [](const Result& result) {
        return result.speedupInterval[0] <= 1 / 0.9 && 1 / 0.9 <= result.speedupInterval[1];
    });
    EXPECT_GE(covered, 88);
    EXPECT_LT(covered, 100);
}

TEST(Verdict, AGainInOneSizeAmongManyEqualOnesIsFound)
{
    RunInfo info = localSizeSearch({1024, 1024, 1});
    int found = 0;
    for (info.seed = 1; info.seed <= 30; ++info.seed) {
        const Configuration fast = info.space->configuration(Random(info.seed).below(info.space->size()));
        Simulation device([&](const Configuration& it) { return it == fast ? 0.45 : 0.5; }, {.noise = 0.03}, info.seed);
        found += searchQuietly({info}, device).result->best == fast ? 1 : 0;
    }
    EXPECT_GE(found, 28);
}

TEST(Verdict, FortyLaunchesConfirmAClearGainAndOutliersAloneAreNotTooNoisy)
{
    RunInfo info = localSizeSearch({32, 4, 1});
    info.budget.maxLaunches = 40;
    const auto doubled = [](const Configuration& it) { return it.lws == driverChoice ? 0.02 : 0.01; };
    for (const Disturbance& disturbance :
         {Disturbance{.noise = 0.05, .outlierRate = 0.1}, {.noise = 0.05, .spellRate = 0.02}}) {
        EXPECT_GE(share(info, doubled, disturbance, isFaster), 97);
        EXPECT_GE(share(info, equalTimes, disturbance, &Result::isConclusive), 97);
    }
}

TEST(Verdict, TwoSizesLostInTheNoiseAreTiesAndTheBaselineStays)
{
    RunInfo info = localSizeSearch({2, 1, 1});
    info.baseline = info.origin = {.lws = {1, 1, 1}};
    const auto times = [](const Configuration& it) { return it.lws[0] == 2 ? 0.98 : 1.0; };
    EXPECT_GE(share(info, times, {.noise = 0.1},
                    [&](const Result& result) { return result.best == info.baseline && result.ties.size() == 1; }),
              65);
}

TEST(Verdict, DriftIsWarnedOfAndNoiseIsNot)
{
    const auto warns = [](const Result& result) { return warningsOf(result).find("drifted") != std::string::npos; };
    for (const Mode mode : {Mode::Auto, Mode::Normal}) {
        const RunInfo info = localSizeSearch({64, 8, 1}, mode);
        EXPECT_GE(share(info, equalTimes, {.noise = 0.005, .drift = -0.01}, warns), 95) << toString(mode);
        EXPECT_LE(share(info, equalTimes, {.noise = 0.05}, warns), 3) << toString(mode);
    }
}

TEST(Verdict, TheStoredRowIsTheBaseline)
{
    RunInfo info = localSizeSearch({256, 1, 1}, Mode::Normal);
    info.baseline = {.lws = {128, 1, 1}};
    Simulation device([](const Configuration& it) { return it.lws[0] == 128 ? 1.0 : 17.0; }, {.noise = 0.02});
    const Result result = *searchQuietly({info}, device).result;
    EXPECT_EQ(result.verdict, Verdict::NoGain);
    EXPECT_EQ(result.best, info.baseline);
    EXPECT_NEAR(result.bestMs, 1, 0.1);
    EXPECT_EQ(result.speedup, 1);
    EXPECT_LE(device.launches.size(), 12U);
}

TEST(Verdict, TheDriversChoiceCanBeatAStoredRow)
{
    RunInfo info = localSizeSearch({16, 1, 1});
    info.baseline = {.lws = {4, 1, 1}};
    Simulation device([](const Configuration& it) { return it.lws == driverChoice ? 1.0 : 2.0; }, {.noise = 0.02});
    const Result result = *searchQuietly({info}, device).result;
    EXPECT_EQ(result.verdict, Verdict::Faster);
    EXPECT_EQ(result.best.lws, driverChoice);
}

TEST(Verdict, AHopelessSizeGetsOneLaunch)
{
    for (const Mode mode : {Mode::Auto, Mode::Normal, Mode::Full}) {
        Simulation device([](const Configuration& it) { return it.lws[0] == 4 ? 1000.0 : 1.0; }, {.noise = 0.05});
        const auto run = searchQuietly({localSizeSearch({32, 1, 1}, mode)}, device);
        EXPECT_EQ(run.trials()[run.find({.lws = {4, 1, 1}}).value()].samples.size(), 1U) << toString(mode);
    }
}

TEST(Verdict, ANoisyShortKernelStopsAtACapAndShowsItsDoubt)
{
    RunInfo info = localSizeSearch({256, 256, 1});
    info.device.timerResolutionNs = 4000;
    Simulation device([](const Configuration&) { return 0.02; }, {.noise = 0.1});
    const Result result = *searchQuietly({info}, device).result;
    EXPECT_LT(device.launches.size(), 700U);
    EXPECT_GT(result.speedupInterval[1] / result.speedupInterval[0], 1.02);
    EXPECT_CONTAINS(warningsOf(result), "near the timer's resolution of 4");
}

TEST(Verdict, AnImpossibleTimeNeverWins)
{
    Simulation device([](const Configuration& it) { return it.lws[0] == 1 ? 0 : it.lws[0] == 2 ? 0.003 : 1.2; });
    const auto run = searchQuietly({localSizeSearch({4, 1, 1})}, device);
    EXPECT_EQ(run.result->best.lws, (Size3{2, 1, 1}));
    EXPECT_NEAR(run.result->speedup, 400, 1e-6);
    EXPECT_EQ(run.trials()[run.find({.lws = {1, 1, 1}}).value()].status, Status::LaunchError);
}

TEST(Verdict, ATimeWithinOneTickNeverWins)
{
    for (const std::uint64_t tickNs : {0, 1000}) {
        const double tickMs = static_cast<double>(std::max<std::uint64_t>(tickNs, 1)) / 1e6;
        RunInfo info = localSizeSearch({64, 1, 1});
        info.device.timerResolutionNs = tickNs;
        const auto resultAt = [&](double ticks) {
            Simulation device([&](const Configuration& it) { return tickMs * (it.lws[0] == 64 ? 1 : ticks); });
            return *searchQuietly({info}, device).result;
        };
        EXPECT_EQ(resultAt(319).verdict, Verdict::NoGain);
        EXPECT_EQ(resultAt(20).reason, Reason::TooNoisy);
        EXPECT_EQ(resultAt(1).reason, Reason::TooNoisy);
    }
}

TEST(Verdict, NoGainIsToldFromAFixedSizeFromFailuresAndFromNoise)
{
    const auto resultOf = [](const RunInfo& info, const Disturbance& disturbance, bool candidatesFail = false) {
        Simulation device(equalTimes, disturbance);
        device.tamper = [&](const Launch& launch, Outcome& outcome) {
            if (candidatesFail && launch.configuration != info.baseline)
                outcome.status = Status::Wrong;
        };
        return *searchQuietly({info}, device).result;
    };
    RunInfo info = localSizeSearch({64, 1, 1});
    const Result equal = resultOf(info, {.noise = 0.01});
    EXPECT_EQ(equal.verdict, Verdict::NoGain);
    EXPECT_FALSE(equal.fixedSize);
    EXPECT_EQ(resultOf(info, {.noise = 0.01}, true).reason, Reason::NothingCompared);
    info.budget.maxLaunches = 20;
    EXPECT_GE(share(info, equalTimes, {.noise = 1.2}, [](const Result& it) { return it.reason == Reason::TooNoisy; }),
              65);
    info.space = std::make_shared<const Space>();
    EXPECT_TRUE(resultOf(info, {.noise = 0.01}).fixedSize);
}

TEST(Verdict, ATinyBudgetGivesFewFalseGainsAndNoneWhoseIntervalHoldsOne)
{
    RunInfo info = localSizeSearch({32, 4, 1});
    for (const std::uint64_t budget : {5, 8, 12, 20}) {
        info.budget.maxLaunches = budget;
        const auto isSoundGain = [](const Result& result) {
            EXPECT_TRUE(!isFaster(result) || result.speedupInterval[0] > 1);
            return isFaster(result);
        };
        EXPECT_LE(share(info, equalTimes, {.noise = 0.2}, isSoundGain) +
                      share(info, equalTimes, {.noise = 0.02, .outlierRate = 0.1}, isSoundGain),
                  10)
            << budget;
    }
}

TEST(Verdict, AStoppedSearchNamesNoTies)
{
    Listener listener;
    listener.stopAfter = 8;
    Simulation device([](const Configuration& it) { return it.lws == driverChoice ? 5.0 : 1.0; }, {.noise = 0.02});
    const Result result = *search({localSizeSearch({64, 64, 1})}, device, listener, listener.stop.get_token()).result;
    EXPECT_TRUE(result.stopped);
    EXPECT_TRUE(result.ties.empty());
}

TEST(Verdict, RareSlowLaunchesNeitherHideAGainNorGoUnsaid)
{
    RunInfo info = localSizeSearch({1, 1, 1});
    int told = 0;
    for (info.seed = 1; info.seed <= 40; ++info.seed) {
        Simulation device([random = Random(info.seed)](const Configuration& it) mutable {
            return it.lws == driverChoice ? (random.below(4) == 0 ? 20 : 19) : (random.below(8) == 0 ? 28 : 15);
        });
        const Result result = *searchQuietly({info}, device).result;
        EXPECT_NEAR(result.speedup, 19.0 / 15, 0.07) << info.seed;
        told += result.bestWorstMs == 28 && warningsOf(result).find("worst launch rose") != std::string::npos ? 1 : 0;
    }
    EXPECT_GE(told, 35);
}

TEST(Verdict, ConfirmationTakesFreshPairsInBothOrders)
{
    Simulation device(valleyAt({16, 4, 1}), {.noise = 0.02});
    const auto run = searchQuietly({localSizeSearch({256, 256, 1})}, device);
    ASSERT_EQ(run.result->best.lws, (Size3{16, 4, 1}));
    EXPECT_NEAR(run.result->speedup, 1.5, 0.06);
    const Trial& baseline = run.trials().front();
    const std::uint32_t firstOfBaseline = std::ranges::find(baseline.samples, Phase::Confirm, &Sample::phase)->launch;
    const std::uint32_t firstOfWinner =
        std::ranges::find(run.trials()[*run.find(run.result->best)].samples, Phase::Confirm, &Sample::phase)->launch;
    const auto last = std::span(device.launches).subspan(std::min(firstOfBaseline, firstOfWinner));
    EXPECT_TRUE(std::ranges::all_of(last, &Launch::check));
    int baselineFirst = 0;
    for (std::size_t pair = 0; pair < 4; ++pair) {
        const auto [one, other] = std::pair(last[2 * pair].configuration, last[2 * pair + 1].configuration);
        EXPECT_EQ(std::min(one, other), run.info.baseline);
        EXPECT_EQ(std::max(one, other), run.result->best);
        baselineFirst += one == run.info.baseline ? 1 : 0;
    }
    EXPECT_EQ(baselineFirst, 2);
}

TEST(Verdict, AWinnerAtTheEdgeIsPointedOut)
{
    const auto warningsFor = [](const RunInfo& info, const Simulation::Times& times) {
        Simulation device(times, {.noise = 0.005});
        return warningsOf(*searchQuietly({info}, device).result);
    };
    EXPECT_CONTAINS(warningsFor(localSizeSearch({1024, 1, 1}, Mode::Normal), valleyAt({128, 1, 1})), "ends at x = 64");
    EXPECT_EQ(warningsFor(localSizeSearch({1024, 1, 1}), valleyAt({128, 1, 1})), "");
    EXPECT_CONTAINS(warningsFor(parameterSearch({{"TILE", {1, 2, 4}}}),
                                [](const Configuration& it) { return 1 / *toNumber(it.parameters.at("TILE")); }),
                    "TILE=4 is the largest value");
}

} // namespace ndtune::test
