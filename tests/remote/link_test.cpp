#include "engine/base/text.h"
#include "engine/remote/runnerclient.h"
#include "engine/search/journal.h"
#include "engine/session/campaign.h"
#include "engine/table/tablefile.h"
#include "tests/remote/processes.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"
#include "tests/support/tuning.h"

#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <filesystem>

namespace ndtune::test {

namespace {

class Runners : public Tuning {
protected:
    std::string faultOf(const std::string& script)
    {
        return messageOf<Error>([&] { Session({{"sh", "-c", script, greeting()}}, transcript).devices(); });
    }

    /// A runner on the mock driver, whose death shows only as it does through ssh.
    std::vector<std::string> distantRunner(const std::string& setting, const std::string& script = "\"$0\"; exit 255")
    {
        return {"env",
                "OCL_ICD_VENDORS=" + installedPath("tests/lib/libmockicd.so"),
                "MOCK_LOG=" + scratch.path("log"),
                setting,
                "sh",
                "-c",
                script,
                installedPath("bin/ndtune-runner")};
    }
    TargetRequest filling()
    {
        return write("kernel void k(global int* o) { o[get_global_id(0)] = 1; }",
                     intBuffer("o", 64) + stageOf("64", "'o'"));
    }

    const TargetRequest harmless{sourcePath("tests/opencl/hazards/accumulate.toml")};
};

std::size_t residentKilobytes(const std::string& process)
{
    std::size_t pages = 0;
    std::ifstream("/proc/" + process + "/statm") >> pages >> pages;
    return pages * 4;
}

std::ptrdiff_t openFiles(const std::string& process)
{
    return std::distance(std::filesystem::directory_iterator("/proc/" + process + "/fd"), {});
}

} // namespace

RC_GTEST_PROP(Frames, SurviveAnyCutsInTheStream, (const std::vector<std::string>& payloads))
{
    std::string stream;
    for (const auto& payload : payloads)
        stream += frame(payload);
    FrameDecoder decoder;
    std::vector<std::string> decoded;
    for (std::size_t at = 0, length = 0; at < stream.size(); at += length) {
        length = *rc::gen::inRange<std::size_t>(1, 50);
        decoder.feed(stream.substr(at, length));
        while (const auto next = decoder.next())
            decoded.push_back(std::get<std::string>(*next));
    }
    RC_ASSERT(decoded == payloads);
}

TEST(Frames, RefuseADamagedPayload)
{
    std::string bytes = frame(serialise(Reply(message::Done())));
    bytes[bytes.size() - 2] ^= 1;
    FrameDecoder decoder;
    decoder.feed(bytes);
    EXPECT_CONTAINS(messageOf<Error>([&] { decoder.next(); }), "damaged");
}

TEST(Frames, PassOverLinesOfTextBetweenThem)
{
    FrameDecoder decoder;
    decoder.feed(frame("a") + "slurmstepd: a warning\n" + frame("b") + "half a li");
    EXPECT_EQ(std::get<std::string>(decoder.next().value()), "a");
    EXPECT_EQ(std::get<std::string>(decoder.next().value()), "b");
    EXPECT_FALSE(decoder.next());
    decoder.feed("ne\n" + frame("c"));
    EXPECT_EQ(std::get<std::string>(decoder.next().value()), "c");
    EXPECT_EQ(decoder.takeStrayLines(), (std::vector<std::string>{"slurmstepd: a warning", "half a line"}));
}

TEST(Messages, RefuseImpossibleOutcomesAndLengths)
{
    const auto refusal = [](const std::string& bytes) { return messageOf<Error>([&] { parseReply(bytes); }); };
    const auto sent = [](const Outcome& outcome) { return serialise(Reply(message::Outcomes{{outcome}})); };
    EXPECT_NO_THROW(parseReply(sent({.ms = 1})));
    for (const Outcome& outcome : {Outcome{.status = Status{99}}, Outcome{.ms = -1}, Outcome{.buildMs = HUGE_VAL}})
        EXPECT_CONTAINS(refusal(sent(outcome)), "no launch can have");

    // The last eight bytes are the list's length, and this would take a terabyte.
    std::string bytes = serialise(Reply(message::Outcomes()));
    bytes[bytes.size() - 4] = 2;
    EXPECT_CONTAINS(refusal(bytes), "cannot be read");
}

TEST_F(Runners, ABufferComesBackWithTheLengthOfItsRecords)
{
    const auto target =
        write("kernel void k(global int* o) {}", intBuffer("o", 6) + "record = 3\n" + stageOf("1", "'o'"));
    EXPECT_EQ(session.run(target, {.buffers = {"o"}}, nullptr).buffers.at(0).record, 3U);
    const RunInfo info = session.preview(target, {}, nullptr).at(0).info;
    EXPECT_EQ(session.inspect(info, info.origin, 60).at(0).actual.record, 3U);
}

TEST_F(Runners, WhatIsNoRunnerGetsAClearError)
{
    EXPECT_CONTAINS(faultOf("echo 'Permission denied' >&2; exit 255"), "ended with status 255:\nPermission denied");
    EXPECT_CONTAINS(faultOf("echo Welcome"), "is not an NDTune runner: it sent 'Welcome");
    EXPECT_CONTAINS(faultOf("exec yes"), "is not an NDTune runner");
    EXPECT_CONTAINS(faultOf("echo 'ndtune-runner speaks protocol 99, version 9.0.0'; exec cat"),
                    "install the same release on both sides");
    EXPECT_CONTAINS(faultOf("printf '%s%s' \"$0\" \"$0\"; exec cat"), "starts several runners");
    EXPECT_CONTAINS(faultOf("printf '%s' \"$0\"; exec yes"), "text without end");
    EXPECT_CONTAINS(faultOf("printf '%sgarbage' \"$0\"; exec cat"), "sent 'garbage");
    EXPECT_CONTAINS(messageOf<Error>([&] { Session({{"/no/such/runner"}}, transcript).devices(); }),
                    "cannot start the runner /no/such/runner");
}

TEST_F(Runners, ALoginBannerIsPassedOver)
{
    Session chatty({{"sh", "-c", "echo Welcome; exec \"$0\"", installedPath("bin/ndtune-runner")}}, transcript);
    EXPECT_FALSE(chatty.devices().empty());
}

TEST_F(Runners, AStrayLineIsShownAndEndsNothing)
{
    const auto command =
        distantRunner("MOCK_UNUSED=1", "\"$0\" | { IFS= read -r line; echo \"$line\"; echo 'You have mail'; cat; }");
    EXPECT_EQ(Session({command}, transcript).tune(filling(), normal, nullptr).at(0).result->best.lws,
              (Size3{64, 1, 1}));
    EXPECT_CONTAINS(transcript.log, "You have mail");
}

TEST_F(Runners, ARunnerThatCannotBeStartedAgainAtOnceGetsAPause)
{
    // The second start fails, as while a board reboots.
    const std::string script =
        "echo >> \"$MOCK_LOG.starts\"; test $(wc -l < \"$MOCK_LOG.starts\") = 2 && exit 255; exec \"$0\"";
    const auto run =
        Session({distantRunner("MOCK_FAULT_ITEMS=4", script)}, transcript).tune(filling(), normal, nullptr).at(0);
    EXPECT_EQ(run.result->best.lws, (Size3{64, 1, 1}));
    EXPECT_CONTAINS(transcript.log, "Trying again in 1 s");
}

TEST_F(Runners, AnInputErrorKeepsItsFileAndLine)
{
    const auto target = write("kernel void k(global int* o) {}", intBuffer("o", 1) + stageOf("1", "1"));
    try {
        session.run(target, {}, nullptr);
        FAIL() << "no error";
    } catch (const InputError& error) {
        EXPECT_EQ(error.file(), target.target);
        EXPECT_EQ(error.line(), 8U);
        EXPECT_TRUE(error.cause().starts_with("argument 1"));
    }
}

TEST_F(Runners, ClosedStandardDescriptorsHarmNeitherTheLinkNorTheJournal)
{
    for (const std::string closing : {"2>&-", "<&- 2>&-", ">&- 2>&-"}) {
        const std::string journal = scratch.path("j" + std::to_string(closing.size()) + closing.substr(0, 1));
        const Finished done =
            runProgram({"sh", "-c", "exec \"$0\" tune \"$1\" --max-configs 3 --journal \"$2\" " + closing,
                        installedPath("bin/ndtune"), filling().target, journal});
        // Results that cannot be printed are a failure.
        EXPECT_EQ(done.status, closing.starts_with('>') ? 1 : 0) << closing;
        const JournalContent content = readJournal(journal);
        EXPECT_EQ(content.warnings, std::vector<std::string>()) << closing;
        EXPECT_NE(content.runs.at(0).run.result.value().verdict, Verdict::Failed) << closing;
    }
}

TEST_F(Runners, ARelayThatPassesWholeLinesOnlyIsNoObstacle)
{
    Session relayed({{"sh", "-c", "\"$0\" | LC_ALL=C sed -u ''", installedPath("bin/ndtune-runner")}}, transcript);
    EXPECT_EQ(statusOf(relayed.tune({sourcePath("tests/opencl/hazards/crash.toml")}, normal, nullptr).at(0), {8, 1, 1}),
              Status::Crashed);
}

TEST_F(Runners, EachInputIsSentOnceAndAsContent)
{
    const std::string marker = "a marker that the input holds...";
    scratch.write("in.raw", marker);
    const auto target = write("kernel void k(global int* o) { ++o[get_global_id(0)]; }",
                              intBuffer("o", 8) + "file = 'in.raw'\n" + stageOf("8", "'o'"));
    Session tapped({{"sh", "-c", "tee \"$0\" | \"$1\"", scratch.path("tap"), installedPath("bin/ndtune-runner")}},
                   transcript);
    tapped.tune(target, normal, nullptr);
    tapped.run(harmless, {}, nullptr);
    tapped.run(target, {}, nullptr);
    const std::string sent = scratch.read("tap");
    EXPECT_NE(sent.find(marker), std::string::npos);
    EXPECT_EQ(sent.find(marker), sent.rfind(marker));
}

TEST_F(Runners, AKilledRunnerIsReplacedAndNoCandidateIsBlamed)
{
    Session watched({notedRunner(scratch)}, transcript);
    transcript.onMeasured = [&] {
        if (transcript.made.size() <= 3)
            ::kill(runnerPids(scratch).back(), SIGKILL);
    };
    const auto run = watched.tune(harmless, normal, nullptr).at(0);
    EXPECT_EQ(run.trials().size(), 7U);
    for (const Trial& trial : run.trials())
        EXPECT_EQ(trial.status, Status::Ok) << trial.detail;
    EXPECT_GT(runnerPids(scratch).size(), 1U);
}

TEST_F(Runners, ACandidateThatKillsEveryDistantRunnerCostsOnlyItself)
{
    const auto run = Session({distantRunner("MOCK_KILL_ITEMS=4")}, transcript).tune(filling(), normal, nullptr).at(0);
    for (const Trial& trial : run.trials())
        EXPECT_EQ(trial.status, trial.configuration.lws[0] == 4 ? Status::Crashed : Status::Ok) << trial.detail;
    EXPECT_EQ(run.result->best.lws, (Size3{64, 1, 1}));
}

TEST_F(Runners, ALinkThatBreaksAtEveryLaunchBlamesNoCandidate)
{
    // The first runner dies at a size of 4, and all later ones at the baseline too.
    const std::string script = "test -e \"$MOCK_LOG\" && export MOCK_KILL_ITEMS=1; \"$0\"; exit 255";
    Session failing({distantRunner("MOCK_KILL_ITEMS=4", script)}, transcript);
    EXPECT_THROW(failing.tune(filling(), normal, nullptr), DeviceLost);
    EXPECT_FALSE(transcript.made.empty());
    for (const Measurement& measurement : transcript.made)
        EXPECT_EQ(measurement.outcome.status, Status::Ok);
}

TEST_F(Runners, TheLaunchThatRenewsTheReferenceAfterACrashCountsAgainstTheBudget)
{
    for (const std::uint64_t budget : {40, 41, 42, 43, 44}) {
        scratch.write("log", "");
        normal.budget.maxLaunches = budget;
        const auto run =
            Session({distantRunner("MOCK_FAULT_ITEMS=2")}, transcript).tune(filling(), normal, nullptr).at(0);
        const std::string log = scratch.read("log");
        const auto isLaunch = [](std::string_view line) { return line.starts_with("launch k "); };
        EXPECT_GT(std::ranges::count(run.trials(), Status::Crashed, &Trial::status), 0);
        EXPECT_EQ(static_cast<std::uint64_t>(std::ranges::count_if(split(log, "\n"), isLaunch)), run.launches());
        EXPECT_LE(run.launches(), budget);
    }
}

TEST_F(Runners, TheOthersFinishTheWorkOfOneThatDies)
{
    // This one serves until its process is killed, and cannot be started again.
    auto once = notedRunner(scratch);
    once[2] = "test -e \"$0\" && exit 255; " + once[2];
    // The other is held back until then.
    const std::vector<std::string> late{"sh", "-c", "until test -e \"$0\"; do sleep 0.05; done; exec \"$1\"",
                                        scratch.path("killed"), once.back()};
    Campaign campaign{.devices = {{once}, {late}}, .options = normal, .table = scratch.path("t.json")};
    const auto target = write("kernel void k(global int* o) { o[get_global_id(0)] = 1; }",
                              "[sizes]\nn = 1\n" + intBuffer("o", 64) + stageOf("'n'", "'o'"));
    for (const char* n : {"8", "16", "32"})
        campaign.targets.push_back({target.target, {{"n", n}}});
    transcript.onMeasured = [&] {
        if (transcript.made.size() == 1) {
            ::kill(runnerPids(scratch).back(), SIGKILL);
            scratch.write("killed", "");
        }
    };
    const auto [runs, error] = runCampaign(campaign, transcript, {});
    EXPECT_FALSE(error);
    EXPECT_EQ(runs.size(), 3U);
    EXPECT_EQ(readTable(campaign.table).size(), 3U);
    EXPECT_CONTAINS(transcript.log, "The other runners take over");
}

TEST_F(Runners, OneThatWaitsInAQueueOrCannotStartHoldsNoTarget)
{
    const std::vector<std::string> queued{"sh", "-c", "echo 'Welcome to the cluster'; read -r never"};
    const Campaign campaign{.targets = {filling(), filling(), filling()},
                            .devices = {{queued}, {{"false"}}, {distantRunner("MOCK_UNUSED=1")}},
                            .options = normal};
    const auto [runs, error] = runCampaign(campaign, transcript, {});
    EXPECT_FALSE(error);
    EXPECT_EQ(runs.size(), 3U);
    EXPECT_CONTAINS(transcript.log, "(false) ended with status 1");
}

TEST_F(Runners, TenThousandTrialsKeepMemoryAndHandlesFlat)
{
    const auto target = write("kernel void k(global int* o, int n) { o[0] = n > 0; }",
                              "[parameters]\nN = [1]\n" + intBuffer("o", 1) + stageOf("1", "'o', 'N'") + "local = [1]");
    Session watched({notedRunner(scratch)}, transcript);
    const RunInfo info = watched.preview(target, {}, nullptr).at(0).info;
    const std::string runner = std::to_string(runnerPids(scratch).at(0));
    const auto tryMany = [&](std::int64_t first, std::int64_t end) {
        std::vector<Configuration> configurations;
        for (std::int64_t n = first; n < end; ++n)
            configurations.push_back({.parameters = {{"N", n}}});
        const auto measured = watched.measure(info, configurations, 1, 60);
        EXPECT_EQ(measured.back().outcome.status, Status::Ok) << measured.back().outcome.detail;
    };
    tryMany(1, 1000);
    const std::size_t memory = residentKilobytes(runner);
    const auto handles = openFiles(runner) + openFiles("self");
    for (std::int64_t first = 1000; first < 11'000; first += 1000)
        tryMany(first, first + 1000);
    EXPECT_EQ(runnerPids(scratch).size(), 1U);
    EXPECT_EQ(openFiles(runner) + openFiles("self"), handles);
#ifndef __SANITIZE_ADDRESS__ // It holds freed memory back.
    EXPECT_LT(residentKilobytes(runner), memory + 4096);
#else
    EXPECT_GT(memory, 0U);
#endif
}

} // namespace ndtune::test
