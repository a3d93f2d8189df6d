#include "engine/qt/chart.h"
#include "engine/qt/openfile.h"
#include "engine/qt/outputrecord.h"
#include "engine/qt/spacegrid.h"
#include "engine/qt/wording.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

#include <array>
#include <cmath>
#include <numeric>
#include <random>

namespace ndtune::test {
namespace {

Configuration sized(std::uint64_t x, std::uint64_t y, std::int64_t tile = 1)
{
    return {.lws = {x, y, 1}, .parameters = {{"TILE", tile}}};
}

/// x and y of 1, 2 and 4, without {4,4}; TILE of 1 and 2.
RunIndex emptyRun()
{
    std::vector<Configuration> legal;
    for (const std::uint64_t x : {1U, 2U, 4U})
        for (const std::uint64_t y : {1U, 2U, 4U})
            for (const std::int64_t tile : {1, 2})
                if (x * y <= 8)
                    legal.push_back(sized(x, y, tile));
    Run run;
    run.info.space = std::make_shared<const Space>(Space::of(legal));
    run.info.baseline = run.info.origin = sized(1, 1);
    run.info.rules = {.gws = {64, 64, 1}, .deviceGroupLimit = 8};
    run.info.metric = {"GB/s", 2};
    return RunIndex(std::move(run));
}

void measure(RunIndex& index, const Configuration& configuration, double ms, Status status = Status::Ok)
{
    index.add(std::vector{Measurement{.configuration = configuration, .outcome = {.status = status, .ms = ms}}});
}

TEST(TrialTimes, TheMediansIntervalIsTheTabulatedOne)
{
    // The sign test's 95% ranks: 1 and 8 of 8, 2 and 8 of 9, 6 and 15 of 20, 40 and 61 of 100.
    for (const auto& [count, low, high] : {std::tuple(1, 1, 1), {8, 1, 8}, {9, 2, 8}, {20, 6, 15}, {100, 40, 61}}) {
        std::vector<double> times(static_cast<std::size_t>(count));
        std::iota(times.rbegin(), times.rend(), 1);
        const TrialTimes summary = summariseTimes(times);
        EXPECT_EQ(summary.median, (count + 1) / 2.0);
        EXPECT_EQ(summary.low, low) << count;
        EXPECT_EQ(summary.high, high) << count;
    }
}

TEST(RunIndex, KnowsItsFastestTrialAsTimesChangeAndTrialsFail)
{
    std::mt19937 random(7);
    RunIndex index = emptyRun();
    for (int launch = 0; launch < 300; ++launch) {
        measure(index, sized(1 + random() % 6, 1 + random() % 3), static_cast<double>(1 + random() % 9),
                random() % 25 == 0 ? Status::Wrong : Status::Ok);
        const RunIndex anew(index.run());
        ASSERT_EQ(index.fastest(), anew.fastest()) << launch;
        ASSERT_EQ(index.fastestMs(), anew.fastestMs()) << launch;
    }
}

TEST(OutputRecord, CountsWhatChangedAndLeavesOutWhatIsNotFinite)
{
    const auto floats = [](const std::array<float, 4>& values) {
        return BufferData{.name = "out",
                          .type = "float2",
                          .bytes = std::string(reinterpret_cast<const char*>(values.data()), sizeof values)};
    };
    const QString text = outputText(recordOutput(floats({0, 0, 0, 0}), floats({-1, 0, 7, NAN})));
    EXPECT_CONTAINS(text.toStdString(),
                    "out: 3 of 4 float values changed; from -1 to 7, mean 2; 1 not finite; checksum ");
}

TEST(SpaceGrid, ShowsTheBestOfTheOtherAxesOrAFixedValue)
{
    RunIndex index = emptyRun();
    measure(index, sized(2, 4, 1), 5);
    measure(index, sized(2, 4, 2), 3);
    measure(index, sized(4, 1, 2), 0.1, Status::Wrong);
    SpaceGrid grid;
    grid.layOut(index, defaultProjection(index));
    grid.fill(index);
    EXPECT_TRUE(grid.configurationAt(index, {1, 2}) == sized(2, 4, 2));
    EXPECT_EQ(grid.trialAt({2, 0}), 2);
    EXPECT_EQ(index.fastest(), 1U) << "a wrong result is never the fastest";
    EXPECT_EQ(grid.candidatesAt({0, 0}), 2U);
    EXPECT_EQ(grid.candidatesAt({2, 2}), 0U);
    EXPECT_FALSE(whyExcluded(index.info(), grid.configurationAt(index, {2, 2})).isEmpty());
    EXPECT_EQ(grid.configurationsIn(index, {2, 2}, {1, 1}).size(), 3U);

    grid.layOut(index, {"lws_x", "lws_y", {{"TILE", std::int64_t{1}}}});
    grid.fill(index);
    EXPECT_TRUE(grid.configurationAt(index, {1, 2}) == sized(2, 4, 1));
    EXPECT_EQ(grid.trialAt({2, 0}), SpaceGrid::noTrial);
    EXPECT_FALSE(grid.cellOf(index, sized(2, 4, 2)));
}

TEST(SpaceGrid, AnUntriedCellTakesTheParametersOfTheWinnerOnceTheSearchEnds)
{
    RunIndex index = emptyRun();
    SpaceGrid grid;
    grid.layOut(index, defaultProjection(index));
    EXPECT_TRUE(grid.configurationAt(index, {1, 0}) == sized(2, 1, 1));
    measure(index, sized(1, 1, 1), 5);
    measure(index, sized(2, 4, 2), 3);
    index.finish({.stopped = true});
    grid.fill(index);
    EXPECT_TRUE(grid.configurationAt(index, {1, 0}) == sized(2, 1, 2));
    EXPECT_EQ(grid.candidatesAt({1, 0}), 2U);
}

TEST(SpaceGrid, ALongAxisHasThePowersOfTwoAndWhatWasTried)
{
    std::vector<Configuration> legal;
    for (std::uint64_t x = 1; x <= 100; ++x)
        legal.push_back(sized(x, 1));
    ndtune::Run run;
    run.info.space = std::make_shared<const Space>(Space::of(legal));
    run.info.baseline = run.info.origin = sized(1, 1);
    RunIndex index(std::move(run));
    measure(index, sized(48, 1), 1);
    SpaceGrid grid;
    grid.layOut(index, {.x = "lws_x"});
    EXPECT_EQ(grid.width(), 8);
    EXPECT_FALSE(grid.lacksTriedValue(index));

    measure(index, sized(77, 1), 2);
    EXPECT_TRUE(grid.lacksTriedValue(index));
    grid.layOut(index, {.x = "lws_x"});
    EXPECT_TRUE(grid.cellOf(index, sized(77, 1)));
    grid.layOut(index, {.x = "lws_x", .everySize = true});
    EXPECT_EQ(grid.width(), 100);
}

TEST(SpaceGrid, EveryTrialLiesAtItsOwnValuesAsTheAxesWiden)
{
    std::mt19937 random(1);
    RunIndex index = emptyRun();
    for (int round = 0; round < 200; ++round) {
        measure(index, sized(1 + random() % 12, 1 + random() % 12, random() % 4),
                1 + static_cast<double>(random() % 100));
        SpaceGrid grid;
        grid.layOut(index, {"TILE", "lws_y"});
        grid.fill(index);
        ASSERT_TRUE(std::ranges::is_sorted(grid.rows()));
        for (std::size_t trial = 0; trial < index.size(); ++trial) {
            const GridCell cell = grid.cellOfTrial(index, trial).value();
            ASSERT_TRUE(grid.columns()[static_cast<std::size_t>(cell.x)] ==
                        valueOn(index.trial(trial).configuration, "TILE"));
            ASSERT_TRUE(grid.rows()[static_cast<std::size_t>(cell.y)] ==
                        valueOn(index.trial(trial).configuration, "lws_y"));
            ASSERT_LE(index.workingMs(static_cast<std::size_t>(grid.trialAt(cell))), index.workingMs(trial));
        }
    }
}

TEST(Chart, RanksWorkingTrialsAndFollowsTheBestSoFar)
{
    RunIndex index = emptyRun();
    measure(index, sized(1, 1), 8);
    measure(index, sized(4, 1), 1, Status::Wrong);
    measure(index, sized(2, 1), 2);
    measure(index, sized(2, 2), 4);
    const Chart ranking = makeChart(ChartKind::Ranking, index, {.asRate = true});
    EXPECT_EQ(chartCsv(ranking, index).toStdString(), "series,configuration,rank,GB/s,low,high\n"
                                                      "candidate,\"{2,2,1} TILE=1\",2,500,500,500\n"
                                                      "best so far,\"{2,1,1} TILE=1\",1,1000,1000,1000\n"
                                                      "baseline,\"{1,1,1} TILE=1\",3,250,250,250\n"
                                                      "baseline level,\"{1,1,1} TILE=1\",1,250,250,250\n");
    std::vector<std::pair<double, double>> steps;
    const Chart progress = makeChart(ChartKind::Progress, index, {});
    for (const Chart::Point& point : progress.series.front().points)
        steps.emplace_back(point.x, point.y);
    EXPECT_EQ(steps, (std::vector<std::pair<double, double>>{{1, 8}, {3, 2}, {4, 2}}));
}

TEST(Chart, TheRankingShowsTheWinnerAndTheBaselineHoweverNarrowItIs)
{
    RunIndex index = emptyRun();
    double ms = 9;
    for (const Configuration& each : {sized(1, 1), sized(1, 2), sized(2, 1), sized(2, 2), sized(4, 1), sized(4, 2)})
        measure(index, each, ms--);
    index.finish({.verdict = Verdict::Faster, .best = sized(2, 1), .baseline = sized(1, 1)});
    for (const std::size_t room : {2U, 3U, 5U, 9U}) {
        const Chart chart = makeChart(ChartKind::Ranking, index, {.rankingRoom = room});
        EXPECT_EQ(chart.categories.size(), 6U);
        const auto shown = std::span(chart.categories).first(std::min<std::size_t>(room, 6));
        EXPECT_EQ(std::ranges::count(shown, "{2,1,1} TILE=1"), 1) << room;
        EXPECT_EQ(std::ranges::count(shown, "{1,1,1} TILE=1"), 1) << room;
    }
}

TEST(Wording, ReadsTypedConfigurations)
{
    for (const char* typed : {"32,4 TILE=2", "TILE=2 32x4", "{32, 4, 1} TILE=2", "32 4 TILE=2", "32 × 4 TILE=2"})
        EXPECT_TRUE(parseConfiguration(typed, sized(1, 1)) == sized(32, 4, 2)) << typed;
    EXPECT_EQ(parseConfiguration("driver", sized(2, 2)).lws, driverChoice);
    EXPECT_CONTAINS(messageOf([] { parseConfiguration("TIEL=2", sized(1, 1)); }), "no parameter 'TIEL'");
    EXPECT_CONTAINS(messageOf([] { parseConfiguration("-3", sized(1, 1)); }), "no local size");
}

TEST(Wording, CsvCellsAreNoFormulas)
{
    EXPECT_EQ(csvCell("=1+1").toStdString(), "'=1+1");
    EXPECT_EQ(csvCell("-1.5").toStdString(), "-1.5");
    EXPECT_EQ(csvCell("a,\"b\"").toStdString(), "\"a,\"\"b\"\"\"");
}

TEST(Diagnostics, FindsThePlacesOfSeveralCompilers)
{
    const auto found = findDiagnostics("the kernel does not build:\n"
                                       "error: /my work/a.cl:12:5: use of undeclared identifier 'x'\n"
                                       "b.clh:3:1: error: expected ';'\n"
                                       "/p/problem.toml:7: unknown key\n"
                                       "1 error generated.");
    ASSERT_EQ(found.size(), 3U);
    EXPECT_EQ(std::tie(found[0].file, found[0].line, found[0].column), std::tuple("/my work/a.cl", 12, 5));
    EXPECT_EQ(std::tie(found[1].file, found[1].message), std::tuple("b.clh", "error: expected ';'"));
    EXPECT_EQ(std::tie(found[2].file, found[2].line), std::tuple("/p/problem.toml", 7));
}

TEST(OpenFile, TellsTheKindsApart)
{
    using Kind = OpenedFile::Kind;
    const Scratch scratch;
    EXPECT_EQ(openFile("sobel3x3").targets.at(0).state->summary.kind, TargetKind::Problem);
    EXPECT_EQ(openFile(sourcePath("resources/samples/sobel3_1920x1080.csv")).targets.at(0).state->summary.kind,
              TargetKind::RecordedSpace);
    EXPECT_EQ(openFile(scratch.write("t.csv", "journal_g76_MP12;4;2;1\n")).kind, Kind::Table);
    EXPECT_EQ(openFile(scratch.write("k.cl", "")).kind, Kind::KernelSource);
    EXPECT_CONTAINS(openFile(scratch.write("p.toml", "\n[sizes\n")).targets.at(0).failure, "p.toml:2");
    EXPECT_CONTAINS(messageOf([&] { openFile(scratch.path()); }), "no capture");
    EXPECT_CONTAINS(messageOf([&] { openFile("no-such-thing"); }), "no-such-thing");
}

TEST(Wording, AnEstimateIsARangeOnlyWhereItsEndsAreFarApart)
{
    EXPECT_EQ(durationText(0.6, 36).toStdString(), "1 s to 36 s");
    EXPECT_EQ(durationText(30, 36).toStdString(), "about 36 s");
    EXPECT_EQ(durationText(0.1, 1.2).toStdString(), "about 1 s");
}

} // namespace
} // namespace ndtune::test
