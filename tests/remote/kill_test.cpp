#include "engine/base/shellwords.h"
#include "engine/base/stopwatch.h"
#include "engine/search/journal.h"
#include "engine/table/tablefile.h"
#include "tests/remote/processes.h"
#include "tests/support/program.h"
#include "tests/support/tuning.h"
#include "tests/support/waiting.h"

#include <csignal>
#include <random>

namespace ndtune::test {

using Kills = Tuning;

/// Half of the kills hit the tuner and half its runner, at any moment from start-up to the last save.
TEST_F(Kills, TwoHundredAtRandomMomentsLoseNoTrialAndNoRow)
{
    const auto target = write("kernel void k(global int* o) { o[get_global_id(0)] += 3; }",
                              "[sizes]\nn = 1\n[buffers.o]\ntype = 'int'\ncount = 'n'\n" + stageOf("'n'", "'o'"));
    const std::string table = scratch.write("t.csv", "shipped;4;2;1\n");
    const std::string journal = scratch.path("j.jsonl");
    std::size_t finishedTargets = 0;
    const auto command = [&] {
        std::string sizes = "n=";
        for (std::size_t next = finishedTargets; next < finishedTargets + 3; ++next)
            sizes += std::to_string(720 + 24 * next) + (next < finishedTargets + 2 ? "," : "");
        return std::vector<std::string>{installedPath("bin/ndtune"),
                                        "tune",
                                        target.target,
                                        "--set",
                                        sizes,
                                        "--mode",
                                        "normal",
                                        "--max-launches",
                                        "40",
                                        "--table",
                                        table,
                                        "--journal",
                                        journal,
                                        "--runner",
                                        joinShellWords(notedRunner(scratch))};
    };
    // The mock driver's times have no noise, so every search ends with a row. Without the analyser, kills hit searches.
    const std::vector<std::string> environment{"OCL_ICD_VENDORS=" + installedPath("tests/lib/libmockicd.so"),
                                               "NDTUNE_ANALYSER=/none"};
    ASSERT_EQ(runProgram(command(), environment).status, 0);
    finishedTargets = 3;
    const Stopwatch whole;
    ASSERT_EQ(runProgram(command(), environment).status, 0);
    std::uniform_real_distribution<double> moment(0, std::min(whole.seconds(), 0.5));
    std::mt19937 random(1);

    std::size_t launches = 0;
    for (int kill = 0; kill < 200; ++kill) {
        const std::string rowsBefore = scratch.read("t.csv");
        const std::string journalBefore = scratch.read("j.jsonl");
        finishedTargets = readTable(table).size() - 1;
        const std::size_t runnersBefore = runnerPids(scratch).size();
        Program tuner(command(), environment);
        std::this_thread::sleep_for(std::chrono::duration<double>(moment(random)));
        if (kill % 2 == 0) {
            ::kill(tuner.pid(), SIGKILL);
            tuner.wait();
        } else {
            ASSERT_TRUE(eventually([&] { return runnerPids(scratch).size() > runnersBefore; }));
            ::kill(runnerPids(scratch).back(), SIGKILL);
            const Finished done = tuner.wait();
            ASSERT_EQ(done.status, 0) << done.err;
            ASSERT_EQ(readTable(table).size(), finishedTargets + 4);
        }
        ASSERT_TRUE(scratch.read("t.csv").starts_with(rowsBefore));
        ASSERT_TRUE(scratch.read("j.jsonl").starts_with(journalBefore.substr(0, journalBefore.rfind('\n') + 1)));
        if (kill % 10 != 9)
            continue;
        for (const auto& [run, measurements] : readJournal(journal).runs) {
            for (const Measurement& measurement : measurements)
                ASSERT_EQ(measurement.outcome.status, Status::Ok) << measurement.outcome.detail;
            launches += measurements.size();
        }
        scratch.write("j.jsonl", "");
    }
    EXPECT_GT(launches, 1000U);
    for (const int pid : runnerPids(scratch))
        EXPECT_TRUE(eventually([&] { return !isRunning(pid); }));
}

} // namespace ndtune::test
