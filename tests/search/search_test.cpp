#include "tests/search/listener.h"
#include "tests/search/simulation.h"
#include "tests/support/expect.h"

#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

namespace ndtune::test {

RC_GTEST_PROP(Search, KeepsToAnyBudgetAndReturnsAVerifiedBest, (std::uint8_t seed, bool exact, bool remote))
{
    const auto draw = [](std::uint64_t most) {
        return *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(1, most + 1));
    };
    RunInfo info = localSizeSearch({draw(48), draw(8), 1}, static_cast<Mode>(draw(5) - 1));
    info.seed = seed;
    info.budget = {.maxLaunches = draw(80), .maxConfigs = draw(40)};
    Simulation device(valleyAt({4, 2, 1}), {.noise = exact ? 0 : 0.05}, seed);
    device.givenTraits = {.exact = exact, .roundTripMs = remote ? 50.0 : 0};
    device.tamper = [seed](const Launch& launch, Outcome& outcome) {
        if (launch.configuration.lws[0] == seed % 8U + 1)
            outcome.status = Status::Wrong;
    };
    const auto run = searchQuietly({info}, device);
    RC_ASSERT(device.launches.size() == run.launches());
    RC_ASSERT(run.launches() <= *info.budget.maxLaunches);
    RC_ASSERT(run.trials().size() <= *info.budget.maxConfigs);
    RC_ASSERT(run.trials()[run.find(run.result->best).value()].verified);
    RC_ASSERT((run.result->verdict == Verdict::Faster) == (run.result->best != info.baseline));
    RC_ASSERT(run.result->speedupInterval[0] <= run.result->speedup);
    RC_ASSERT(run.result->speedupInterval[1] >= run.result->speedup);
}

TEST(Search, ATinyBudgetOrSpaceReturnsTheBestSoFar)
{
    Simulation device(valleyAt({1, 1, 1}), {.noise = 0.01});
    RunInfo info = localSizeSearch({64, 64, 1}, Mode::Auto, 1);
    EXPECT_EQ(searchQuietly({info}, device).result->best.lws, (Size3{1, 1, 1}));
    EXPECT_EQ(searchQuietly({localSizeSearch({64, 64, 1}, Mode::Normal, 1)}, device).result->reason,
              Reason::NothingCompared);
    info.budget.maxLaunches = 1;
    EXPECT_EQ(searchQuietly({info}, device).result->reason, Reason::NothingCompared);
    info.budget.maxLaunches = 4;
    EXPECT_CONTAINS(searchQuietly({info}, device).result->advice, "The budget allowed no candidate");
    info.budget = {.maxSeconds = 1e-9};
    EXPECT_EQ(searchQuietly({info}, device).launches(), 1U);
}

TEST(Search, TheSameSeedGivesTheSameSearch)
{
    const auto launchesFor = [](std::uint64_t seed) {
        RunInfo info = localSizeSearch({960, 540, 1});
        info.seed = seed;
        Simulation device(valleyAt({30, 4, 1}), {.noise = 0.03}, seed);
        searchQuietly({info}, device);
        std::string text;
        for (const Launch& launch : device.launches)
            text += toString(launch.configuration);
        return text;
    };
    EXPECT_EQ(launchesFor(1), launchesFor(1));
    EXPECT_NE(launchesFor(1), launchesFor(2));
}

TEST(Search, AclsModesWalkTheirListInOrder)
{
    const RunInfo info = localSizeSearch({1920, 1080, 1}, Mode::Normal);
    Simulation device(valleyAt({32, 4, 1}), {.noise = 0.01});
    const auto run = searchQuietly({info}, device);
    ASSERT_EQ(run.trials().size(), info.space->size() + 1);
    for (std::size_t point = 0; point < info.space->size(); ++point)
        EXPECT_EQ(run.trials()[point + 1].configuration, info.space->configuration(point));
    EXPECT_NEAR(run.result->speedup, 1.5, 0.05);
}

TEST(Search, FullSamplesEveryContenderInRounds)
{
    const RunInfo info = localSizeSearch({32, 4, 1}, Mode::Full);
    Simulation device(valleyAt({8, 2, 1}), {.noise = 0.02});
    const auto run = searchQuietly({info}, device);
    EXPECT_EQ(run.trials().size(), info.space->size() + 1);
    for (const Trial& trial : run.trials()) {
        ASSERT_GE(trial.timesMs().size(), 31U);
        EXPECT_GT(trial.samples.back().launch, 25 * run.trials().size());
    }
}

TEST(Search, AutoFindsAValleyWherePhysicsExpectsNone)
{
    RunInfo info = localSizeSearch({1920, 1080, 1});
    info.budget.maxLaunches = 40;
    for (const Size3& bottom : {Size3{2, 60, 1}, Size3{640, 1, 1}, Size3{3, 3, 1}}) {
        Simulation device(valleyAt(bottom), {.noise = 0.01});
        EXPECT_LT(valleyAt(bottom)(searchQuietly({info}, device).result->best), 1.05) << toString(bottom);
    }
}

TEST(Search, FindsTheContiguousAxisWhicheverItIs)
{
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // A warp pays for each 32-byte sector that it touches, and a group for being started.
        const auto times = [axis](const Configuration& it) {
            const Size3 lws = it.lws == driverChoice ? Size3{128, 2, 1} : it.lws;
            std::set<std::array<std::uint64_t, 4>> sectors;
            for (std::uint64_t item = 0; item < volume(lws); ++item) {
                Size3 id{item % lws[0], item / lws[0] % lws[1], item / lws[0] / lws[1]};
                id[axis] /= 8;
                sectors.insert({item / 32, id[0], id[1], id[2]});
            }
            return (0.2 + 0.1 * static_cast<double>(sectors.size())) / static_cast<double>(volume(lws)) * 80;
        };
        RunInfo info = localSizeSearch({128, 128, 64});
        info.budget.maxLaunches = 20;
        for (info.seed = 1; info.seed <= 3; ++info.seed) {
            Simulation device(times, {.noise = 0.01}, info.seed);
            // Any size whose warps waste part of their sectors takes 2 or more.
            EXPECT_LT(times(searchQuietly({info}, device).result->best), 1.3) << axis << " " << info.seed;
        }
    }
}

TEST(Search, AModelGuidesATinyBudgetAndAWrongOneIsOverruled)
{
    const auto times = valleyAt({5, 27, 1});
    SearchRequest request{.info = localSizeSearch({1920, 1080, 1}), .model = times};
    request.info.budget.maxLaunches = 12;
    Simulation device(times, {.noise = 0.01});
    EXPECT_LT(times(searchQuietly(request, device).result->best), 1.03);
    request.model = valleyAt({640, 1, 1});
    request.info.budget.maxLaunches = 60;
    EXPECT_LT(times(searchQuietly(request, device).result->best), 1.1);
}

TEST(Search, FourSecondsTuneALaunchOfOneAndSayBeforehandWhatTheyBuy)
{
    const auto times = [](const Configuration& it) { return it.lws == driverChoice ? 1000.0 : 645.0; };
    Simulation device(times, {.noise = 0.02});
    SearchRequest request{.info = localSizeSearch({2048, 1, 1}), .clock = [&] { return device.totalMs / 1000; }};
    request.info.budget.maxSeconds = 4;
    const Result result = *searchQuietly(request, device).result;
    EXPECT_EQ(result.verdict, Verdict::Faster);
    EXPECT_NEAR(result.speedup, 1.55, 0.1);
    EXPECT_LT(device.totalMs, 4500);
    EXPECT_CONTAINS(result.warnings.at(0), "so a budget of 4 s buys about 1 candidate and a confirmation");
    EXPECT_CONTAINS(result.checksNotMade.at(0), "checked launches of the winner");
}

TEST(Search, TheOneCandidateOfALongLaunchSpreadsItsFewWorkItemsOverAllUnits)
{
    const auto times = [](const Configuration& it) { return it.lws == driverChoice ? 1100.0 : 700.0; };
    SearchRequest request{.info = localSizeSearch({2048, 1, 1})};
    request.info.device.computeUnits = 132;
    request.info.budget.maxSeconds = 4;
    for (request.info.seed = 1; request.info.seed <= 5; ++request.info.seed) {
        Simulation device(times, {.noise = 0.01});
        request.clock = [&] { return device.totalMs / 1000; };
        EXPECT_LE(searchQuietly(request, device).trials().at(1).configuration.lws[0], 16U);
    }
}

TEST(Search, ATimeBudgetTooShortForItsPlanStillTriesOneCandidate)
{
    const auto times = [](const Configuration& it) { return it.lws == driverChoice ? 1600.0 : 1000.0; };
    Simulation device(times, {.noise = 0.01});
    SearchRequest request{.info = localSizeSearch({2048, 1, 1}), .clock = [&] { return device.totalMs / 1000; }};
    request.info.budget.maxSeconds = 4;
    EXPECT_NEAR(searchQuietly(request, device).result->speedup, 1.6, 0.1);
    EXPECT_EQ(device.launches.size(), 4U);
    EXPECT_LT(device.totalMs - times(device.launches.back().configuration), 4000);
}

TEST(Search, TheBestSizeIsLaunchedAgainAfterAnOutlier)
{
    const Size3 bottom{32, 4, 1};
    RunInfo info = localSizeSearch({256, 256, 1});
    info.budget.maxLaunches = 40;
    int found = 0;
    for (info.seed = 1; info.seed <= 20; ++info.seed) {
        Simulation device(valleyAt(bottom), {.noise = 0.01}, info.seed);
        device.tamper = [&, seen = 0](const Launch& launch, Outcome& outcome) mutable {
            if (launch.configuration.lws == bottom && ++seen == 1)
                outcome.ms *= 2;
        };
        found += searchQuietly({info}, device).result->best.lws == bottom ? 1 : 0;
    }
    EXPECT_GE(found, 18);
}

TEST(Search, OnlyAPlateauIsSearchedPastTheUsualLaunches)
{
    const RunInfo info = localSizeSearch({1024, 1024, 1});
    Simulation flat([](const Configuration&) { return 0.5; }, {.noise = 0.02});
    EXPECT_EQ(searchQuietly({info}, flat).trials().size(), info.space->size() + 1);
    // The driver's choice is as good as any, but small groups are slow.
    Simulation usual([](const Configuration& it) { return it.lws != driverChoice && volume(it.lws) < 64 ? 1.5 : 0.5; },
                     {.noise = 0.02});
    EXPECT_LT(searchQuietly({info}, usual).trials().size(), 45U);
}

TEST(Search, HintsComeFirst)
{
    RunInfo info = localSizeSearch({1920, 1080, 1});
    info.budget.maxLaunches = 30;
    const Configuration needle{.lws = {5, 27, 1}};
    Simulation device([&](const Configuration& it) { return it == needle ? 0.5 : 1; }, {.noise = 0.02});
    const auto run = searchQuietly({.info = info, .hints = {{.lws = {7, 7, 7}}, needle, needle}}, device);
    EXPECT_EQ(run.trials().at(1).configuration, needle);
    EXPECT_EQ(run.result->best, needle);
}

TEST(Search, ALargeSpaceMayMixLocalSizesNumbersWordsAndBooleans)
{
    std::vector<Value> sizes;
    for (std::int64_t size = 1; size <= 32; ++size)
        sizes.emplace_back(size);
    RunInfo info = parameterSearch({{"lws_x", {8, 16, 32, 64, 128}},
                                    {"lws_y", {1, 2, 4, 8}},
                                    {"lws_z", {1}},
                                    {"TILE", sizes},
                                    {"UNROLL", sizes},
                                    {"FAST", {false, true}},
                                    {"LAYOUT", {"planar", "rows", "tiles"}}});
    info.budget.maxConfigs = 100;
    const auto times = [](const Configuration& it) {
        const auto off = [&](const char* name, double best) {
            return std::abs(std::log(*toNumber(it.parameters.at(name)) / best));
        };
        return valleyAt({64, 2, 1})(it) * (1 + off("TILE", 12) / 2 + off("UNROLL", 3) / 4) *
               (it.parameters.at("FAST") == Value(true) ? 1 : 1.3) *
               (it.parameters.at("LAYOUT") == Value("rows") ? 1 : 1.5);
    };
    Simulation device(times, {.noise = 0.01});
    EXPECT_LT(times(searchQuietly({info}, device).result->best), 1.08);
}

TEST(Search, CostlyConfigurationsAreFewerAndFillTheBuildSlots)
{
    const std::vector<Value> sizes{32, 64, 128, 256, 512, 1024};
    Simulation device(
        [](const Configuration& it) { return 60 + 5 * std::abs(std::log2(*toNumber(it.parameters.at("A")) / 256)); },
        {.noise = 0.01});
    device.givenTraits.buildSlots = 4;
    device.tamper = [built = std::set<Configuration>()](const Launch& launch, Outcome& outcome) mutable {
        outcome.buildMs = built.insert(launch.configuration).second ? 100 : 0;
    };
    const auto run = searchQuietly({parameterSearch({{"A", sizes}, {"B", sizes}})}, device);
    EXPECT_EQ(run.result->best.parameters.at("A"), Value(256));
    // The winner's further checks come after the last launch of the baseline.
    EXPECT_LE(run.trials().front().samples.back().launch, 35U);
    EXPECT_LT(device.batches, run.trials().size());
}

TEST(Search, ASlowKernelOnAGpuTakesLessTimeThanAclsAlgorithm)
{
    // It is bound by arithmetic, so idle lanes are all that a size can lose.
    const auto times = [](const Configuration& it) {
        const auto items = static_cast<double>(volume(it.lws));
        return it.lws == driverChoice ? 2.2 : 2 * std::ceil(items / 32) * 32 / items;
    };
    for (const Size3& gws : {Size3{1 << 22, 1, 1}, Size3{4096, 4096, 1}, Size3{3840, 2160, 1}}) {
        RunInfo info = localSizeSearch(gws, Mode::Auto, 256);
        info.device.type = "GPU";
        double aclMs = times(info.baseline);
        for (const Configuration& size : listLocalSizes(info.rules, {.mode = Mode::Normal}).legal)
            aclMs += times(size);
        Simulation device(times, {.noise = 0.003});
        EXPECT_NEAR(searchQuietly({info}, device).result->speedup, 1.1, 0.02) << toString(gws);
        EXPECT_LT(device.totalMs, aclMs) << toString(gws);
    }
}

TEST(Search, ASlowLinkLessThanDoublesASearch)
{
    const auto millisecondsWith = [](double roundTripMs) {
        double total = 0;
        RunInfo info = localSizeSearch({1920, 1080, 1});
        for (info.seed = 1; info.seed <= 5; ++info.seed) {
            Simulation device([](const Configuration& it) { return 5 * valleyAt({32, 4, 1})(it); }, {.noise = 0.02},
                              info.seed);
            device.givenTraits.roundTripMs = roundTripMs;
            EXPECT_GT(searchQuietly({info}, device).result->speedup, 1.4);
            total += device.totalMs + roundTripMs * static_cast<double>(device.batches);
        }
        return total;
    };
    EXPECT_LT(millisecondsWith(50), 2 * millisecondsWith(0));
}

TEST(Search, ASlowLinkCostsAShortSearchOnAGpuFourRoundTripsAndATinySpaceLosesNoSize)
{
    RunInfo info = localSizeSearch({7680, 1, 1});
    info.device.type = "GPU";
    Simulation device([](const Configuration& it) { return 5 * valleyAt({128, 1, 1})(it); }, {.noise = 0.003});
    device.givenTraits.roundTripMs = 50;
    // 120 is slower than 128 by a third of the noise.
    EXPECT_LT(valleyAt({128, 1, 1})(searchQuietly({info}, device).result->best), 1.001);
    // The baseline, a batch chosen blind, one that has learnt from it, and the confirmation.
    EXPECT_LE(device.batches, 4U);

    info = localSizeSearch({16, 1, 1});
    EXPECT_EQ(searchQuietly({info}, device).trials().size(), info.space->size() + 1);
}

TEST(Search, LogsItsSpaceAndReportsSteadyProgress)
{
    Listener listener;
    Simulation device(valleyAt({32, 4, 1}), {.noise = 0.02});
    const RunInfo info = localSizeSearch({1920, 1080, 1});
    const auto run = search({info}, device, listener, {});
    EXPECT_CONTAINS(listener.log, "global size {1920,1080,1}");
    EXPECT_CONTAINS(listener.log, "458 candidates (local sizes from {1,1,1} to {960,540,1})");
    EXPECT_CONTAINS(listener.log, "x does not divide the global size");
    EXPECT_TRUE(std::ranges::is_sorted(listener.progress, {}, &Progress::fraction));
    EXPECT_EQ(listener.progress.back().fraction, 1);
    EXPECT_TRUE(listener.progress.at(10).secondsLeft);
    EXPECT_NEAR(std::log2(static_cast<double>(expectedLaunches(info)) / static_cast<double>(run.launches())), 0, 1.2);
}

TEST(Search, StoppedAtAnyLaunchItResumesToTheSameWinner)
{
    for (const Mode mode : {Mode::Auto, Mode::Normal}) {
        RunInfo info = localSizeSearch({64, 4, 1}, mode);
        info.budget.maxLaunches = 50;
        Simulation whole(valleyAt({16, 2, 1}), {.noise = 0.01});
        const auto launches = searchQuietly({info}, whole).launches();
        for (std::size_t stopAfter = 1; stopAfter <= launches; ++stopAfter) {
            Listener listener;
            listener.stopAfter = stopAfter;
            Simulation first(valleyAt({16, 2, 1}), {.noise = 0.01});
            const auto stopped = search({info}, first, listener, listener.stop.get_token());
            ASSERT_EQ(stopped.launches(), stopAfter);
            EXPECT_EQ(stopped.result->stopped, stopped.result->verdict == Verdict::NoGain) << stopAfter;

            Simulation second(valleyAt({16, 2, 1}), {.noise = 0.01}, 2);
            const auto run = searchQuietly({.info = info, .resumed = listener.measurements}, second);
            EXPECT_EQ(run.result->best.lws, (Size3{16, 2, 1})) << stopAfter;
            EXPECT_EQ(run.launches(), stopAfter + second.launches.size());
            EXPECT_LE(run.launches(), 50U);
            EXPECT_TRUE(
                second.launches.empty() ||
                (stopAfter < launches && second.launches[0].configuration == info.origin && second.launches[0].check))
                << stopAfter;
        }
    }
}

TEST(Search, AResumedSearchRemembersWhatHungAndCanUseALargerBudget)
{
    RunInfo info = localSizeSearch({1920, 1080, 1});
    info.budget.maxLaunches = 30;
    Listener listener;
    Simulation first(valleyAt({16, 2, 1}), {.noise = 0.01});
    first.tamper = [seen = 0](const Launch&, Outcome& outcome) mutable {
        if (++seen == 3)
            outcome = {.status = Status::Timeout};
    };
    const auto earlier = search({info}, first, listener, {});
    info.budget.maxLaunches = 100;
    Simulation second(valleyAt({16, 2, 1}), {.noise = 0.01});
    const auto run = searchQuietly({.info = info, .resumed = listener.measurements}, second);
    EXPECT_EQ(std::ranges::count(second.launches, first.launches[2].configuration, &Launch::configuration), 0);
    EXPECT_GT(run.trials().size(), earlier.trials().size() + 20);
    EXPECT_EQ(run.result->verdict, Verdict::Faster);
}

} // namespace ndtune::test
