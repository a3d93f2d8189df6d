#include "engine/search/journal.h"
#include "tests/search/listener.h"
#include "tests/search/simulation.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

#include <algorithm>

namespace ndtune::test {

namespace {

class JournalFile : public testing::Test {
protected:
    JournalFile()
    {
        info.key = "blur \"1\"\n_midgard_MP2";
        info.target = {.target = "blur.toml", .settings = {{"width", "64"}}};
        info.sizes = {{"width", 64}, {"precision", "half"}};
        info.metric = {"GB/s", 2.5};
        info.budget.maxLaunches = 30;
        info.seed = UINT64_MAX;
        Simulation device(valleyAt({8, 1, 1}), {.noise = 0.02});
        device.tamper = [](const Launch& launch, Outcome& outcome) {
            outcome.stageMs = {outcome.ms / 2, outcome.ms / 2};
            outcome.checkMs = 0.25;
            if (launch.configuration.lws[0] == 16)
                outcome = {.status = Status::Crashed, .detail = "signal 11"};
            if (launch.configuration.lws[0] == 32)
                outcome.status = Status::Wrong;
        };
        live = search({info}, device, listener, {});
        Journal journal(path);
        journal.begin(info, false);
        for (const Measurement& measurement : listener.measurements)
            journal.append(measurement);
        journal.end(*live.result);
    }

    void expectSameAsLive(const ndtune::Run& run) const
    {
        ASSERT_EQ(run.trials().size(), live.trials().size());
        for (std::size_t index = 0; index < run.trials().size(); ++index) {
            const Trial& found = run.trials()[index];
            const Trial& wanted = live.trials()[index];
            EXPECT_EQ(std::tie(found.configuration, found.status, found.detail, found.verified),
                      std::tie(wanted.configuration, wanted.status, wanted.detail, wanted.verified));
            EXPECT_EQ(found.timesMs(), wanted.timesMs());
        }
        EXPECT_EQ(run.trials()[0].samples[1].stageMs, live.trials()[0].samples[1].stageMs);
        EXPECT_EQ(run.launches(), live.launches());
        EXPECT_EQ(run.overheads().checkMs, live.overheads().checkMs);
        EXPECT_EQ(std::tie(run.info.key, run.info.target, run.info.sizes, run.info.seed, run.info.budget.maxLaunches),
                  std::tie(info.key, info.target, info.sizes, info.seed, info.budget.maxLaunches));
        EXPECT_EQ(run.info.space->size(), info.space->size());
        EXPECT_EQ(run.info.space->configuration(3), info.space->configuration(3));
        EXPECT_EQ(run.info.exclusions.at(0).count, info.exclusions.at(0).count);
        EXPECT_EQ(run.result.value().best, live.result->best);
        EXPECT_EQ(run.result->speedupInterval, live.result->speedupInterval);
    }

    Scratch scratch;
    std::string path = scratch.path("run.jsonl");
    RunInfo info = localSizeSearch({64, 1, 1});
    Listener listener;
    ndtune::Run live;
};

} // namespace

TEST_F(JournalFile, ReopensAsTheLiveRun)
{
    expectSameAsLive(readJournal(path).runs.at(0).run);
    writeJournal(path, {&live, &live});
    expectSameAsLive(readJournal(path).runs.at(1).run);
}

TEST_F(JournalFile, ReadsTheSameAfterAWindowsEditor)
{
    std::string text = "\xef\xbb\xbf";
    for (const char c : scratch.read("run.jsonl"))
        text += c == '\n' ? "\r\n\r\n" : std::string(1, c);
    const JournalContent content = readJournal(scratch.write("edited.jsonl", text));
    EXPECT_TRUE(content.warnings.empty());
    expectSameAsLive(content.runs.at(0).run);
}

TEST_F(JournalFile, CutAnywhereItKeepsEveryWholeLineAndGoesOn)
{
    const std::string text = scratch.read("run.jsonl");
    for (std::size_t length = 0; length < text.size(); length += 37) {
        const std::string kept = text.substr(0, length);
        scratch.write("run.jsonl", kept);
        // The last line counts where only its line feed is missing.
        const auto lines = static_cast<std::size_t>(std::ranges::count(text.substr(0, length + 1), '\n'));
        std::size_t launches = 0;
        {
            Journal journal(path);
            const JournalledRun* found = journal.find(info);
            ASSERT_EQ(found != nullptr, lines >= 2) << length;
            launches = found != nullptr ? found->measurements.size() : 0;
            EXPECT_EQ(launches, std::min(std::max<std::size_t>(lines, 2) - 2, listener.measurements.size()));
            journal.begin(info, true);
            journal.append(listener.measurements[0]);
        }
        const JournalContent content = readJournal(path);
        EXPECT_TRUE(content.warnings.empty()) << length;
        ASSERT_EQ(content.runs.size(), 1U);
        EXPECT_EQ(content.runs[0].run.launches(), launches + 1);
        EXPECT_FALSE(content.runs[0].run.result);
    }
}

TEST_F(JournalFile, ADamagedLineIsNamedAndCostsOnlyItself)
{
    std::string text = scratch.read("run.jsonl");
    text.replace(text.find("\"explore\""), 9, "17");
    const JournalContent content = readJournal(scratch.write("run.jsonl", text));
    EXPECT_CONTAINS(content.warnings.at(0), "run.jsonl:4: dropped this line");
    EXPECT_EQ(content.runs.at(0).run.launches(), live.launches() - 1);
}

TEST_F(JournalFile, ANumberThatDoesNotFitItsFieldCostsOnlyItsLine)
{
    const std::string whole = scratch.read("run.jsonl");
    for (const char* number : {"\"run\":1e70", "\"run\":-1", "\"run\":1,\"wbsm\":4294967296"}) {
        std::string text = whole;
        const std::string_view good = "\"run\":1";
        text.replace(text.find(good, text.find("\"launch\"")), good.size(), number);
        const JournalContent content = readJournal(scratch.write("run.jsonl", text));
        EXPECT_CONTAINS(content.warnings.at(0), "run.jsonl:3: dropped this line");
        EXPECT_CONTAINS(content.warnings.at(0), "out of range");
        EXPECT_EQ(content.runs.at(0).run.launches(), live.launches() - 1);
    }
}

TEST_F(JournalFile, ASpaceThatEndsInsideAPointIsNamed)
{
    std::string text = scratch.read("run.jsonl");
    const std::string_view start = "\"points\":[";
    text.insert(text.find(']', text.find(start)), ",0");
    const JournalContent content = readJournal(scratch.write("run.jsonl", text));
    EXPECT_CONTAINS(content.warnings.at(0), "run.jsonl:2");
    EXPECT_CONTAINS(content.warnings.at(0), "the space's last point lacks some of its axes");
    EXPECT_TRUE(content.runs.empty());
}

TEST_F(JournalFile, FindsOnlyTheSameSearch)
{
    Journal journal(path);
    EXPECT_NE(journal.find(info), nullptr);
    for (std::string* field : {&info.key, &info.sourceHash, &info.setupHash, &info.device.name, &info.device.driver}) {
        *field += "x";
        EXPECT_EQ(journal.find(info), nullptr);
        field->pop_back();
    }
    journal.begin(info, false);
    EXPECT_TRUE(journal.find(info)->measurements.empty());
}

TEST_F(JournalFile, RefusesOtherFilesNewerVersionsAndASecondWriter)
{
    const auto messageFor = [&](const std::string& text) {
        const std::string message = messageOf([&] { Journal journal(scratch.write("other", text)); });
        EXPECT_EQ(scratch.read("other"), text);
        return message;
    };
    EXPECT_CONTAINS(messageFor("key;1;2;3"), "other:1: not an NDTune journal");
    EXPECT_CONTAINS(messageFor("[1]\n"), "not an NDTune journal");
    EXPECT_CONTAINS(messageFor("{\"format\":\"ndtune-journal\",\"version\":2}\n"), "has version 2");
    EXPECT_CONTAINS(messageOf<Error>([&] { Journal journal(scratch.path("absent/run.jsonl")); }), "cannot write");
    const Journal first(path);
    EXPECT_CONTAINS(messageOf<Error>([&] { Journal second(path); }), "in use by another search");
}

TEST_F(JournalFile, ACacheParsesTheFileAgainOnlyAfterAnotherWriter)
{
    // Parsing reports the damaged line, so a warning shows that the file was read.
    scratch.write("run.jsonl", scratch.read("run.jsonl") + "damaged\n");
    JournalCache cache;
    EXPECT_EQ(cache.open(path)->warnings().size(), 1U);
    RunInfo second = info;
    second.key = "second";
    cache.open(path)->begin(second, false);
    EXPECT_TRUE(cache.open(path)->warnings().empty());
    EXPECT_NE(cache.open(path)->find(second), nullptr);

    RunInfo third = info;
    third.key = "third";
    Journal(path).begin(third, false);
    const auto held = cache.open(path);
    EXPECT_EQ(held->warnings().size(), 1U);
    EXPECT_NE(held->find(third), nullptr);
    EXPECT_CONTAINS(messageOf<Error>([&] { Journal other(path); }), "in use by another search");
}

TEST(Journal, AHugeSpaceReopensAsFarAsItWasTried)
{
    std::vector<Value> values;
    for (std::int64_t value = 1; value <= 80; ++value)
        values.emplace_back(value);
    ndtune::Run run;
    run.info = parameterSearch({{"A", values}, {"B", values}, {"C", values}});
    run.add({run.info.space->configuration(7), Phase::Explore, {.ms = 1}});
    const Scratch scratch;
    writeJournal(scratch.path("run.jsonl"), {&run});
    EXPECT_LT(scratch.read("run.jsonl").size(), 4000U);
    EXPECT_EQ(readJournal(scratch.path("run.jsonl")).runs.at(0).run.info.space->size(), 1U);
}

} // namespace ndtune::test
