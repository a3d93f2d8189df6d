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
    EXPECT_EQ(result.verdict, Verdict::NoGain);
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
