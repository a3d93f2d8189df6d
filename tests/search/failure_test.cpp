#include "tests/search/listener.h"
#include "tests/search/simulation.h"
#include "tests/support/expect.h"

#include <algorithm>

namespace ndtune::test {

namespace {

const Configuration eight{.lws = {8, 1, 1}};

/// Size 8 is the fastest, and 4 and 16 come next.
Simulation deviceWith(std::function<void(const Launch&, Outcome&)> tamper)
{
    Simulation device(valleyAt(eight.lws), {.noise = 0.01});
    device.tamper = std::move(tamper);
    return device;
}

std::int64_t tileOf(const Configuration& configuration)
{
    return std::get<std::int64_t>(configuration.parameters.at("TILE"));
}

} // namespace

TEST(Failure, IsAResultThatNeverWinsAndIsNotRepeated)
{
    for (const Mode mode : {Mode::Auto, Mode::Normal, Mode::Full}) {
        for (const Status status : {Status::Wrong, Status::Overrun, Status::Crashed, Status::Timeout}) {
            Simulation device = deviceWith([status](const Launch& launch, Outcome& outcome) {
                if (launch.configuration == eight && launch.check)
                    outcome.status = status;
            });
            const auto run = searchQuietly({localSizeSearch({64, 1, 1}, mode)}, device);
            EXPECT_EQ(run.trials()[run.find(eight).value()].status, status);
            EXPECT_EQ(std::ranges::count(device.launches, eight, &Launch::configuration), 1);
            EXPECT_EQ(run.result->verdict, Verdict::Faster);
            EXPECT_NE(run.result->best, eight);
        }
    }
}

TEST(Failure, NothingWinsUnchecked)
{
    Simulation device = deviceWith([](const Launch&, Outcome& outcome) { outcome.checked = false; });
    const Result result = *searchQuietly({localSizeSearch({64, 1, 1})}, device).result;
    EXPECT_EQ(result.reason, Reason::NothingCompared);
    EXPECT_CONTAINS(result.warnings.at(0), "its output was not checked");
}

TEST(Failure, OfTheChallengerInItsConfirmationBringsOnTheNext)
{
    Simulation sound = deviceWith({});
    const auto launches = searchQuietly({localSizeSearch({64, 1, 1})}, sound).launches();
    Simulation device = deviceWith([&, seen = 0U](const Launch& launch, Outcome& outcome) mutable {
        if (++seen > launches - 4 && launch.configuration == eight)
            outcome = {.status = Status::Crashed};
    });
    const Result result = *searchQuietly({localSizeSearch({64, 1, 1})}, device).result;
    EXPECT_EQ(result.verdict, Verdict::Faster);
    EXPECT_NE(result.best, eight);
    EXPECT_NEAR(result.speedup, 1.5 / 1.1, 0.05);
}

TEST(Failure, OneTimeInFourIsCaughtBeforeTheSizeWins)
{
    for (const auto& [budget, mostMissed] : {std::pair(Budget{}, 1), std::pair(Budget{.maxLaunches = 40}, 8)}) {
        RunInfo info = localSizeSearch({64, 1, 1});
        info.budget = budget;
        int missed = 0;
        for (info.seed = 1; info.seed <= 100; ++info.seed) {
            Simulation device =
                deviceWith([random = Random(info.seed)](const Launch& launch, Outcome& outcome) mutable {
                    if (launch.configuration == eight && launch.check && random.below(4) == 0)
                        outcome.status = Status::Wrong;
                });
            missed += searchQuietly({info}, device).result->best == eight ? 1 : 0;
        }
        EXPECT_LE(missed, mostMissed);
    }
}

TEST(Failure, AVetoedWinnerGivesWayToTheNext)
{
    struct Vetting : Simulation {
        using Simulation::Simulation;
        std::optional<Outcome> vet(const Configuration& it, const std::stop_token&) override
        {
            vetted.push_back(it);
            return it == eight ? std::optional(Outcome{.status = Status::Hazard, .detail = "race"}) : std::nullopt;
        }
        std::vector<Configuration> vetted;
    };
    for (const Budget& budget : {Budget{}, Budget{.maxLaunches = 20}}) {
        RunInfo info = localSizeSearch({64, 1, 1});
        info.budget = budget;
        Vetting device(valleyAt(eight.lws), {.noise = 0.01});
        const auto run = searchQuietly({info}, device);
        EXPECT_EQ(run.trials()[run.find(eight).value()].status, Status::Hazard);
        EXPECT_NEAR(run.result->speedup, 1.5 / 1.1, 0.05);
        EXPECT_EQ(device.vetted, (std::vector{eight, run.result->best}));
    }
}

TEST(Failure, ABaselineThatProvesNothingEndsTheSearch)
{
    struct Idle : Simulation {
        using Simulation::Simulation;
        std::optional<Inconclusive> assessBaseline(const Configuration&, const std::stop_token&) override
        {
            return Inconclusive{Reason::NoWork, "It wrote nothing."};
        }
    } device(valleyAt(eight.lws));
    const Result result = *searchQuietly({localSizeSearch({64, 1, 1})}, device).result;
    EXPECT_EQ(result.reason, Reason::NoWork);
    EXPECT_EQ(device.launches.size(), 2U);
}

TEST(Failure, OfTheDriversChoiceGivesWayToASizeThatRuns)
{
    Simulation device = deviceWith([](const Launch& launch, Outcome& outcome) {
        if (launch.configuration.lws == driverChoice || launch.configuration.lws[0] > 32)
            outcome = {.status = Status::Crashed, .restarts = true};
    });
    const Result result = *searchQuietly({localSizeSearch({8192, 1, 1})}, device).result;
    EXPECT_EQ(result.baseline.lws, (Size3{16, 1, 1}));
    EXPECT_EQ(result.best, eight);
    EXPECT_CONTAINS(result.warnings.at(0), "the driver's choice {0,0,0} failed (crashed)");
}

TEST(Failure, ToLaunchALargeGroupRulesOutLargerOnes)
{
    RunInfo info = localSizeSearch({1920, 1080, 1});
    info.rules.kernelGroupLimit = 256;
    Simulation device(
        [](const Configuration& it) {
            return 1 + 50.0 / static_cast<double>(std::max<std::uint64_t>(volume(it.lws), 50));
        },
        {.noise = 0.01});
    std::uint64_t smallestRefused = UINT64_MAX;
    device.tamper = [&](const Launch& launch, Outcome& outcome) {
        const std::uint64_t items = volume(launch.configuration.lws);
        EXPECT_LT(items, smallestRefused);
        if (items > 256) {
            outcome = {.status = Status::LaunchError};
            smallestRefused = items;
        }
    };
    EXPECT_GT(volume(searchQuietly({info}, device).result->best.lws), 200U);
    EXPECT_LE(smallestRefused, 1024U);
}

TEST(Failure, OfTheBaselineEndsTheSearchWithItsReason)
{
    Simulation device = deviceWith([](const Launch&, Outcome& outcome) {
        outcome = {.status = Status::BuildError, .detail = "blur.cl:3: unknown name"};
    });
    const Result result = *searchQuietly({localSizeSearch({64, 1, 1})}, device).result;
    EXPECT_EQ(result.verdict, Verdict::Failed);
    EXPECT_CONTAINS(result.failure, "blur.cl:3: unknown name");
    EXPECT_EQ(device.launches.size(), 1U);
}

TEST(Failure, ABaselineThatDisagreesWithItselfSaysWhatToDo)
{
    for (const double roundTripMs : {0, 50}) {
        Simulation device = deviceWith([seen = 0](const Launch& launch, Outcome& outcome) mutable {
            if (++seen > 1 && launch.check)
                outcome.status = Status::Wrong;
        });
        device.givenTraits.roundTripMs = roundTripMs;
        const Result result = *searchQuietly({localSizeSearch({64, 1, 1})}, device).result;
        EXPECT_EQ(result.verdict, Verdict::Failed);
        EXPECT_CONTAINS(result.failure, "disagrees with itself");
        EXPECT_CONTAINS(result.failure, "a tolerance, or check = false");
        EXPECT_EQ(device.launches.size(), 2U);
    }
}

TEST(Failure, ADeviceThatFailsFromItsThirdLaunchOnGivesNoWinner)
{
    Simulation device = deviceWith([seen = 0](const Launch&, Outcome& outcome) mutable {
        if (++seen >= 3)
            outcome = {.status = Status::LaunchError, .detail = "CL_OUT_OF_RESOURCES"};
    });
    const Result result = *searchQuietly({localSizeSearch({64, 64, 1})}, device).result;
    EXPECT_EQ(result.verdict, Verdict::Failed);
    EXPECT_CONTAINS(result.failure, "CL_OUT_OF_RESOURCES");
}

TEST(Failure, OfTheTablesRowFallsBackToTheOrigin)
{
    RunInfo info = localSizeSearch({64, 1, 1});
    info.baseline = {.lws = {32, 1, 1}};
    Simulation device = deviceWith([&](const Launch& launch, Outcome& outcome) {
        if (launch.configuration == info.baseline)
            outcome.status = Status::Wrong;
    });
    const Result result = *searchQuietly({info}, device).result;
    EXPECT_EQ(result.baseline, info.origin);
    EXPECT_EQ(result.best, eight);
    EXPECT_CONTAINS(result.warnings.at(0), "the table's row {32,1,1} failed (wrong)");
}

TEST(Failure, OfTheFirstParameterValuesLetsOthersGoOn)
{
    Simulation device([](const Configuration& it) { return tileOf(it) == 4 ? 1.0 : 2.0; }, {.noise = 0.01});
    device.tamper = [](const Launch& launch, Outcome& outcome) {
        if (tileOf(launch.configuration) == 1)
            outcome = {.status = Status::BuildError, .detail = "too small"};
    };
    const RunInfo info = parameterSearch({{"TILE", {1, 2, 4, 8}}});
    const Result result = *searchQuietly({info}, device).result;
    EXPECT_EQ(tileOf(result.baseline), 2);
    EXPECT_EQ(tileOf(result.best), 4);

    device.tamper = [](const Launch&, Outcome& outcome) { outcome = {.status = Status::BuildError, .detail = "typo"}; };
    EXPECT_CONTAINS(searchQuietly({info}, device).result->failure, "typo\nThe 3 other");
}

TEST(Failure, OfTheDevicePassesThroughAfterWhatWasMeasured)
{
    Simulation device = deviceWith([seen = 0](const Launch&, Outcome&) mutable {
        if (++seen == 6)
            throw Error("the device was lost");
    });
    Listener listener;
    EXPECT_EQ(messageOf<Error>([&] { search({localSizeSearch({64, 1, 1})}, device, listener, {}); }),
              "the device was lost");
    EXPECT_EQ(listener.measurements.size(), 5U);
}

TEST(Failure, SteersTheModelAwayWithoutHidingTheBestBesideIt)
{
    std::vector<Value> values;
    for (std::int64_t value = 1; value <= 30; ++value)
        values.emplace_back(value);
    RunInfo info = parameterSearch({{"TILE", values}, {"UNROLL", values}});
    info.budget.maxConfigs = 60;
    Simulation device([](const Configuration& it) {
        return 1 + 10.0 / static_cast<double>(tileOf(it)) +
               std::abs(std::log(*toNumber(it.parameters.at("UNROLL")) / 6));
    });
    device.givenTraits.exact = true;
    device.tamper = [](const Launch& launch, Outcome& outcome) {
        if (tileOf(launch.configuration) > 12)
            outcome = {.status = Status::LaunchError};
    };
    const auto run = searchQuietly({info}, device);
    EXPECT_EQ(toString(run.result->best), "TILE=12 UNROLL=6");
    // Chance would fail 36 times.
    EXPECT_LT(std::ranges::count(run.trials(), Status::LaunchError, &Trial::status), 30);
}

} // namespace ndtune::test
