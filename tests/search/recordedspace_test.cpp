#include "engine/measure/statistics.h"
#include "engine/search/recordedspace.h"
#include "tests/search/simulation.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

#include <algorithm>
#include <filesystem>

namespace ndtune::test {

namespace {

using Recorded = std::shared_ptr<const RecordedSpace>;

Recorded recordedFrom(const std::string& text)
{
    return std::make_shared<const RecordedSpace>(readRecordedSpace(Scratch().write("space.csv", text)));
}

Run replay(const Recorded& recorded, const ReplayOptions& options = {}, const Budget& budget = {},
           std::uint64_t seed = 1)
{
    RunInfo info = replayInfo(*recorded, options);
    info.budget = budget;
    info.seed = seed;
    return searchQuietly({.info = info, .recorded = true}, *replayExecutor(recorded, seed));
}

/// The mean, over a folder's spaces and some seeds, of the logarithm of the chosen time over the best.
double regretIn(const std::string& folder, const Budget& budget, std::uint64_t seeds)
{
    std::vector<double> regrets;
    for (const auto& file : std::filesystem::directory_iterator(sharedPath(folder))) {
        if (file.path().extension() != ".csv")
            continue;
        const auto recorded = std::make_shared<const RecordedSpace>(readRecordedSpace(file.path()));
        double best = HUGE_VAL;
        for (const auto& entry : recorded->entries)
            best = entry.status == Status::Ok ? std::min(best, median(entry.timesMs)) : best;
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            const Configuration chosen = replay(recorded, {}, budget, seed).result->best;
            const auto entry = std::ranges::find(recorded->entries, chosen, &RecordedSpace::Entry::configuration);
            regrets.push_back(std::log(median(entry->timesMs) / best));
        }
    }
    return mean(regrets);
}

const std::string localSizes = "# device: Test GPU\n# kernel_max_work_group_size: 8\n# gws: 48,1,1\n"
                               "lws_x,lws_y,lws_z,status,times_ms\n1,1,1,ok,4 4.1\n0,0,0,ok,2 2.01 2.02\n"
                               "2,1,1,launch_error,\n8,1,1,ok,1.5 1.51\n16,1,1,ok,1 1.01\n";
const std::string parameters = "TILE,LAYOUT,status,times_ms\n1,rows,build_error,\n2,rows,ok,3\n4,rows,ok,0\n"
                               "2,tiles,ok,1.2\n4,tiles,ok,0.003\n";

} // namespace

TEST(RecordedSpace, IsSearchedFromTheDriversChoice)
{
    const Recorded recorded = recordedFrom(localSizes);
    const auto run = replay(recorded);
    EXPECT_EQ(run.info.device.name, "Test GPU");
    EXPECT_EQ(run.result->baseline.lws, driverChoice);
    EXPECT_EQ(run.result->best.lws, (Size3{16, 1, 1}));
    EXPECT_EQ(replay(recorded, {.mayExceedKernelLimit = false}).result->best.lws, (Size3{8, 1, 1}));
    EXPECT_EQ(replayInfo(*recorded, {.mode = Mode::Normal}).space->size(), 2U);
}

TEST(RecordedSpace, OneSampleARowIsExactAndTheFirstRowThatWorksIsTheBaseline)
{
    const auto run = replay(recordedFrom(parameters));
    EXPECT_EQ(run.launches(), 5U);
    EXPECT_EQ(toString(run.result->baseline), "LAYOUT=rows TILE=2");
    EXPECT_EQ(toString(run.result->best), "LAYOUT=tiles TILE=4");
    EXPECT_NEAR(run.result->speedup, 1000, 1e-6);
    EXPECT_EQ(replay(recordedFrom(parameters), {.mode = Mode::Normal}).result->reason, Reason::NothingCompared);
    EXPECT_EQ(replay(recordedFrom("A,status,times_ms\n1,build_error,\n2,launch_error,\n")).result->verdict,
              Verdict::Failed);
}

TEST(RecordedSpace, AParameterCanBePinned)
{
    const Recorded recorded = recordedFrom(parameters);
    EXPECT_EQ(toString(replay(recorded, {.pinned = {{"TILE", 2}}}).result->best), "LAYOUT=tiles TILE=2");
    EXPECT_CONTAINS(messageOf([&] { replayInfo(*recorded, {.pinned = {{"TILE", 3}}}); }), "TILE = '3'");
    EXPECT_CONTAINS(messageOf([&] { replayInfo(*recorded, {.pinned = {{"SIZE", 3}}}); }), "no column 'SIZE'");
}

TEST(RecordedSpace, ReadsAsSpreadsheetsSaveIt)
{
    for (const char* text :
         {"\xef\xbb\xbf# gws: 8,2,1\r\nlws_x,lws_y,status,times_ms\r\n\r\n4,2,ok,1.5 2\r\n",
          "My kernel;;;\n# gws: 8;2;1;\nLWS_X;LWS_Y;Status;Times_ms\n;;;\n4;2;OK;1,5 2\n",
          "\"# gws: 8,2,1\",,,\n\"lws_x\",\"lws_y\",\"status\",\"times_ms\"\n\"4\", 2.0 ,ok,\"1.5  2\",\n",
          "# gws: 8\t2\t1\ntimes_ms\tstatus\tlws_y\tlws_x\n1.5 2\tok\t2\t4"}) {
        const Recorded recorded = recordedFrom(text);
        EXPECT_EQ(recorded->gws, (Size3{8, 2, 1})) << text;
        ASSERT_EQ(recorded->entries.size(), 1U);
        EXPECT_EQ(recorded->entries[0].configuration.lws, (Size3{4, 2, 1}));
        EXPECT_EQ(recorded->entries[0].timesMs, (std::vector{1.5, 2.0}));
    }
}

TEST(RecordedSpace, BadInputNamesItsLineAndCause)
{
    const std::string header = "lws_x,lws_y,status,times_ms\n";
    for (const auto& each : std::vector<std::pair<std::string, std::string>>{
             {"key;1;2;3\n", "no header names the columns"},
             {header, "has no rows"},
             {header + "4,1,fine,1\n", ":2: 'fine' is not a status"},
             {header + "4,1,ok,fast\n", ":2: 'fast' is not a time"},
             {header + "4,1,ok,\n", ":2: the row is ok but has no time"},
             {header + "4,1,ok,1,5\n", ":2: the row has 5 cells"},
             {header + "-4,1,ok,1\n", ":2: lws_x must be a whole number"},
             {header + "#N/A,1,ok,1\n", ":2: lws_x must be a whole number"},
             {header + "4,0,ok,1\n", ":2: some dimensions"},
             {header + "4,1,ok,1\n4,1,ok,2\n", ":3: {4,1,1} is on line 2 too"},
             {"A,A,status,times_ms\n", ":1: two columns are named 'A'"},
             {"# gws: wide\n" + header, ":1: gws must be"},
             {"# version: 2\n" + header, ":1: this recorded space has version 2"}})
        EXPECT_CONTAINS(messageOf([&] { recordedFrom(each.first); }), each.second);
}

TEST(RecordedSpace, ARunComesBackAsItWasWrittenAndWordsStayText)
{
    RunInfo info = parameterSearch({{"WORD", {"=1+1", "a,\"b\"", "12", "#c"}}, {"ON", {false, true}}});
    info.mode = Mode::Full;
    Simulation device([](const Configuration& it) { return it.parameters.at("ON") == Value(true) ? 1.0 : 2.0; });
    const auto run = searchQuietly({info}, device);
    const std::string text = recordedSpaceText(run);
    EXPECT_LACKS(text, "\n=");
    const Recorded recorded = recordedFrom(text);
    EXPECT_EQ(replayInfo(*recorded, {}).baseline, info.baseline);
    ASSERT_EQ(recorded->entries.size(), 8U);
    for (const auto& entry : recorded->entries)
        EXPECT_EQ(entry.timesMs, run.trials()[run.find(entry.configuration).value()].timesMs());
}

TEST(RecordedSpace, AutoBeatsAclOnAnH100InAFifthOfTheLaunches)
{
    SKIP_WITHOUT_SHARED("spaces/h100");
    EXPECT_LT(regretIn("spaces/h100", {.maxLaunches = 40}, 10), std::log(1.02));
}

TEST(RecordedSpace, AutoComesCloseToTheBestParameters)
{
    SKIP_WITHOUT_SHARED("spaces/parameters");
    EXPECT_LT(regretIn("spaces/parameters", {.maxConfigs = 100}, 2), -std::log(0.88));
}

TEST(RecordedSpaceFile, ReadsWhatASpreadsheetMakesOfIt)
{
    const std::string header = "\xef\xbb\xbflws_x;FAST;status;times_ms\r\n";
    const Recorded joined = recordedFrom(header + "8.00;TRUE\xc2\xa0;ok;0,5\r\n" + header + "4;False;ok;1\r\n");
    ASSERT_EQ(joined->entries.size(), 2U);
    EXPECT_EQ(joined->entries[0].configuration.lws, (Size3{8, 1, 1}));
    EXPECT_EQ(joined->entries[0].configuration.parameters.at("FAST"), Value(true));
    EXPECT_EQ(joined->entries[1].configuration.parameters.at("FAST"), Value(false));
    EXPECT_CONTAINS(messageOf([&] { recordedFrom(header + "8;#N/A;ok;1\n"); }), ":2: '#N/A' is a spreadsheet's error");
    EXPECT_CONTAINS(messageOf([&] { recordedFrom("# version: 2.0\n" + header); }), "has version 2.0");
}

} // namespace ndtune::test
