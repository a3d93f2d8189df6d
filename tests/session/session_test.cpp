#include "engine/session/devicechoice.h"
#include "engine/session/rows.h"
#include "engine/table/formats.h"
#include "engine/table/table.h"
#include "tests/support/paths.h"
#include "tests/support/tuning.h"

#include <thread>

namespace ndtune::test {

namespace {

/// Slow unless its groups hold 4 items, and right either way.
const std::string favoursFour = R"(kernel void k(global int* o) {
    volatile int spin = 0;
    for (int i = 0; i < (get_local_size(0) == 4 ? 1 : 100000); ++i) ++spin;
    o[get_global_id(0)] = 1;
})";
const std::string sixteen = intBuffer("o", 16) + stageOf("16", "'o'") + "default_local = [16]\n";

class Sessions : public Tuning {
protected:
    Table tuned(const TargetRequest& target)
    {
        Table table;
        for (const auto& run : session.tune(target, {}, nullptr)) {
            for (const Row& row : rowsOf(run))
                table.put(row);
        }
        return table;
    }
};

} // namespace

TEST(DeviceChoice, TakesAnIndexANameOrTheFirstGpu)
{
    const std::vector<DeviceInfo> devices{{.name = "Xeon 1", .type = "CPU"}, {.name = "RTX 4090", .type = "GPU"}};
    EXPECT_EQ(pickDevice(devices, ""), 1U);
    EXPECT_EQ(pickDevice(devices, "0"), 0U);
    EXPECT_EQ(pickDevice(devices, "4090"), 1U);
    EXPECT_EQ(pickDevice(devices, "xeon"), 0U);
    EXPECT_CONTAINS(messageOf([&] { pickDevice(devices, "4"); }), "1: RTX 4090");
}

TEST_F(Sessions, AFoundRowIsUsedAndBecomesTheBaselineOfARetune)
{
    const auto target = write(favoursFour, sixteen);
    const Table table = tuned(target);
    ASSERT_EQ(table.size(), 1U);
    EXPECT_EQ(table.row(0).lws, (Size3{4, 1, 1}));
    EXPECT_TRUE(table.row(0).verified);

    const auto found = session.tune(target, {}, &table).at(0);
    EXPECT_EQ(found.result->verdict, Verdict::FromTable);
    EXPECT_EQ(found.launches(), 0U);
    const Result again = *session.tune(target, {.retune = true}, &table).at(0).result;
    EXPECT_EQ(again.verdict, Verdict::NoGain);
    EXPECT_EQ(again.best.lws, (Size3{4, 1, 1}));

    EXPECT_LACKS(transcript.log, "stale");
    session.tune(write(favoursFour + "\n// edited", sixteen), {}, &table);
    EXPECT_CONTAINS(transcript.log, "stale: the source or the build options have changed");
}

TEST_F(Sessions, AWrongRowDoesNotBecomeTheReference)
{
    const TargetRequest target{sourcePath("tests/opencl/hazards/wrong.toml")};
    Table table;
    table.put({.key = session.preview(target, {}, nullptr).at(0).info.key, .lws = {8, 1, 1}});
    normal.retune = true;
    const auto run = session.tune(target, normal, &table).at(0);
    EXPECT_EQ(statusOf(run, {8, 1, 1}), Status::Wrong);
    EXPECT_EQ(run.result->baseline.lws, driverChoice);
}

TEST_F(Sessions, EachStageHasItsOwnKeyAndSeesItsPredecessorsOutput)
{
    const auto target =
        write(R"(kernel void k(global int* o) { o[get_global_id(0)] += 2; }
        kernel void next(global int* o) { o[get_global_id(0)] *= 3; })",
              "config_id = 'two'\n" + intBuffer("o", 8) + stageOf("8", "'o'") + stageOf("8", "'o'", "next"));
    const auto runs = session.tune(target, normal, nullptr);
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_TRUE(runs[0].info.key.starts_with("two_k_midgard_MP"));
    EXPECT_TRUE(runs[1].info.key.starts_with("two_next_midgard_MP"));
    const auto buffer = session.inspect(runs[1].info, {.lws = {2, 1, 1}}, 60).at(0);
    EXPECT_EQ(toNumbers(buffer.before).front(), 2);
    EXPECT_EQ(toNumbers(buffer.actual).front(), 6);

    const auto joint =
        session.tune(target, {.budget = {.maxLaunches = 30}, .pipeline = PipelineTuning::Joint}, nullptr);
    ASSERT_EQ(joint.size(), 1U);
    EXPECT_EQ(joint[0].info.space->size(), 16U);
    EXPECT_EQ(rowsOf(joint[0], joint[0].info.space->configuration(15)).at(1).lws, (Size3{8, 1, 1}));
}

TEST_F(Sessions, ParametersThatFailAreResultsAndTheWinnerReachesTheNextRun)
{
    const auto target =
        write(R"(#if TILE == 3
        #error no threes
        #endif
        kernel void k(global int* o, global int* seen) {
            volatile int spin = 0;
            for (int i = 0; i < (TILE == 4 ? 1 : 100000); ++i) ++spin;
            for (int i = 0; i < TILE; ++i) o[get_global_id(0) * TILE + i] = TILE == 2 ? 0 : 1;
            seen[0] = TILE;
        })",
              "constraints = ['12 % TILE == 0']\n[parameters]\nTILE = [1, 2, 3, 4, 5]\n" + intBuffer("o", 12) +
                  intBuffer("seen", 1) + "check = false\n" + stageOf("'12 / TILE'", "'o', 'seen'") + "local = [1]");
    const auto run = session.tune(target, {.mode = Mode::Full}, nullptr).at(0);
    const auto tile = [](std::int64_t value) { return Values{{"TILE", value}}; };
    EXPECT_EQ(run.trials().size(), 4U);
    EXPECT_EQ(statusOf(run, driverChoice, tile(2)), Status::Wrong);
    EXPECT_EQ(statusOf(run, driverChoice, tile(3)), Status::BuildError);
    Table table;
    table.put(rowsOf(run).at(0));
    EXPECT_EQ(toNumbers(session.run(target, {.buffers = {"seen"}}, &table).buffers.at(0)).front(), 4);

    EXPECT_EQ(session.tune(target, normal, nullptr).at(0).trials().size(), 1U);
    const Table acl(formatNamed("acl"));
    EXPECT_CONTAINS(messageOf([&] { session.tune(target, {}, &acl); }), "cannot hold the parameter TILE");
}

TEST_F(Sessions, AStoppedSearchResumesWithoutRepeatingItsCrash)
{
    const TargetRequest target{sourcePath("tests/opencl/hazards/crash.toml")};
    normal.journal = scratch.path("journal.jsonl");
    std::stop_source stop;
    transcript.onMeasured = [&] {
        if (transcript.made.back().outcome.status == Status::Crashed)
            stop.request_stop();
    };
    EXPECT_TRUE(session.tune(target, normal, nullptr, stop.get_token()).at(0).result->stopped);
    transcript.onMeasured = nullptr;
    const std::size_t finished = std::exchange(transcript.made, {}).size();

    const auto run = session.tune(target, normal, nullptr).at(0);
    EXPECT_EQ(transcript.replayed.size(), finished);
    EXPECT_EQ(run.trials().size(), 7U);
    EXPECT_EQ(statusOf(run, {8, 1, 1}), Status::Crashed);
    for (const Measurement& measurement : transcript.made)
        EXPECT_EQ(measurement.outcome.status, Status::Ok);
}

TEST_F(Sessions, AStopEndsAHungLaunchLongBeforeItsTimeout)
{
    const auto info = session.preview({sourcePath("tests/opencl/hazards/hang.toml")}, {}, nullptr).at(0).info;
    std::stop_source stop;
    const std::jthread stopper([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
        stop.request_stop();
    });
    // The timeout is longer than the test's own.
    EXPECT_TRUE(session.measure(info, {{.lws = {8, 1, 1}}}, 1, 100'000, stop.get_token()).empty());
    const auto measured = session.measure(info, {{.lws = {4, 1, 1}}, {.lws = {7, 1, 1}}}, 3, 60);
    ASSERT_EQ(measured.size(), 4U);
    EXPECT_TRUE(measured[0].outcome.checked);
    EXPECT_CONTAINS(measured[1].outcome.detail, "does not divide");
}

} // namespace ndtune::test
