#include "engine/base/installation.h"
#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/program/acloptimize.h"
#include "engine/table/links.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <stop_token>

using namespace ndtune;
using namespace ndtune::test;

namespace {

const std::string slowTable = "lws\nheavy_f32_32_midgard_MP2;1;1;1\nactivation_f32_32_midgard_MP2;1;1;1\n"
                              "unused_f32_8_midgard_MP2;1;1;1\nmix_rows_f32_32_midgard_MP2;1;1;1\n"
                              "by_group_f32_16_midgard_MP2;1;1;1\nsoftmax_f32_1_midgard_MP2;0;0;0\n";

class AclStandIn : public testing::Test {
protected:
    Finished run(std::vector<std::string> command, const std::vector<std::string>& words = {})
    {
        command.insert(command.end(), {"--", standIn, "{table}"});
        command.insert(command.end(), words.begin(), words.end());
        return runNdtune(command, environment);
    }

    Finished link(const std::vector<std::string>& words = {}) { return run({"table", "link", path, "--json"}, words); }

    OptimizeReport optimize(std::vector<std::string> words, const std::vector<std::string>& keys = {})
    {
        words.insert(words.begin(), {standIn, "{table}"});
        OptimizeObserver silent;
        return optimizeAclTable({words}, {.table = path, .runs = 3}, silent, {}, keys);
    }

    std::uint64_t groupSize(const std::string& id)
    {
        return volume(readTable(path).find(id + "_midgard_MP2", "")->lws);
    }

    static const KernelReport& rowOf(const OptimizeReport& report, const std::string& id)
    {
        return report.kernels.at(static_cast<std::size_t>(
            std::ranges::find(report.kernels, id + "_midgard_MP2", &KernelReport::id) - report.kernels.begin()));
    }

    Scratch folder;
    std::string path = folder.write("t.csv", slowTable);
    std::vector<std::string> environment{"STANDIN_RUNS=" + folder.path("runs")};
    std::string standIn = installedPath("tests/bin/acl_standin");
};

} // namespace

TEST_F(AclStandIn, LinkFindsEachRowsLaunches)
{
    const Finished linked = link();
    ASSERT_EQ(linked.status, 0) << linked.err;
    EXPECT_LACKS(linked.err, "warning");
    EXPECT_EQ(folder.read("t.csv"), slowTable);
    const TableLinks links = parseLinks(linked.out, "output");
    std::string text;
    double share = 0;
    for (const auto& [key, launches] : links.rows) {
        text += key.substr(0, key.find("_f32")) + ": " + launchesText(launches) + "\n";
        share += links.shareOf(key);
    }
    EXPECT_EQ(text, "activation: activation 32x16x1, activation 8x4x1 (2 times)\nby_group: by_group 16x16x1\n"
                    "heavy: mix_rows 32x16x1\nmix_rows: mix_rows 32x16x1\nsoftmax: border 1x1x1\nunused: never used\n");
    EXPECT_GT(share, 0);
    EXPECT_LT(share, 1);
    EXPECT_GT(links.launchesOf("heavy_f32_32_midgard_MP2")->at(0).maxGroupSize, 0U);
    EXPECT_CONTAINS(runNdtune({"table", "set", path, "activation_f32_32_midgard_MP2", "16,1,1"}).err,
                    "exceeds the global size {8,4,1}");
}

TEST_F(AclStandIn, LinkSaysWhatStopsIt)
{
    const Finished ignoring = link({"ignore"});
    EXPECT_EQ(ignoring.status, 1);
    EXPECT_CONTAINS(ignoring.err, "the program ignores the table");
    const Finished reversing = link({"reverse"});
    EXPECT_EQ(reversing.status, 1);
    EXPECT_CONTAINS(reversing.err, "launches in a varying order");
    EXPECT_EQ(link({"fail"}).status, 7);
    EXPECT_CONTAINS(runNdtune({"table", "link", path, "--", standIn, "other.csv"}).err, "write {table}");
    EXPECT_FALSE(std::filesystem::exists(linksPathOf(path)));
}

TEST_F(AclStandIn, AProgramThatTunesChangesOnlyItsCopy)
{
    folder.write("t.csv", "heavy_f32_32_midgard_MP2;2;1;1\n");
    const Finished linked = runNdtune({"table", "link", path, "--", standIn, path, "tune"});
    EXPECT_EQ(linked.status, 0) << linked.err;
    EXPECT_CONTAINS(linked.err, "own tuner added 4 rows");
    EXPECT_CONTAINS(linked.out, "1 of 1 row serve 1 of 8 launches");
    EXPECT_EQ(folder.read("t.csv"), "heavy_f32_32_midgard_MP2;2;1;1\n");
}

TEST_F(AclStandIn, OptimizeWritesSizesThatAreLaunched)
{
    const Finished before = runProgram({standIn, path});
    const Finished optimized = run({"optimize", "--acl-table", path, "--json", "--runs", "3"});
    ASSERT_EQ(optimized.status, 0) << optimized.err;
    EXPECT_EQ(parseJson(optimized.out, "output")["same_output"], true);
    for (const char* id : {"heavy_f32_32", "mix_rows_f32_32", "activation_f32_32"})
        EXPECT_NE(groupSize(id), 1U) << id << optimized.out;
    EXPECT_EQ(groupSize("by_group_f32_16"), 1U);
    EXPECT_EQ(readTable(path).size(), 6U);
    EXPECT_TRUE(folder.read("t.csv").starts_with("lws\nheavy_f32_32_midgard_MP2;"));

    const Finished after = runProgram({standIn, path});
    EXPECT_EQ(after.out, before.out);
    for (const auto line : splitLines(after.err))
        EXPECT_TRUE(!line.ends_with("dropped") || line.ends_with("0;0;0 dropped")) << line;
    EXPECT_CONTAINS(runNdtune({"table", "check", path}).out, "0 errors, 0 warnings");
}

TEST_F(AclStandIn, OnZerosSizesAreCheckedOnGeneratedData)
{
    const auto report = optimize({"zeros"}, {"heavy_f32_32_midgard_MP2", "by_group_f32_16_midgard_MP2"});
    EXPECT_CONTAINS(rowOf(report, "heavy_f32_32").detail, "checked on generated data");
    EXPECT_NE(groupSize("heavy_f32_32"), 1U);
    // On zeros, every size of this kernel gives the same output.
    EXPECT_EQ(groupSize("by_group_f32_16"), 1U) << rowOf(report, "by_group_f32_16").detail;
    EXPECT_EQ(rowOf(report, "mix_rows_f32_32").outcome, KernelOutcome::Skipped);
    EXPECT_EQ(groupSize("mix_rows_f32_32"), 1U);
}

TEST_F(AclStandIn, ASizeThatChangesTheProgramsOutputIsNotSaved)
{
    const auto report = optimize({"tell"}, {"heavy_f32_32_midgard_MP2", "mix_rows_f32_32_midgard_MP2"});
    EXPECT_EQ(rowOf(report, "heavy_f32_32").outcome, KernelOutcome::ChangedOutput);
    EXPECT_EQ(groupSize("heavy_f32_32"), 1U);
    EXPECT_NE(groupSize("mix_rows_f32_32"), 1U) << rowOf(report, "mix_rows_f32_32").detail;
    EXPECT_EQ(report.comparison.sameOutput, true);
}

TEST_F(AclStandIn, LaterRunsLoadTheBinaryThatTheFirstBuilt)
{
    namespace fs = std::filesystem;
    environment.push_back("XDG_CACHE_HOME=" + folder.path("cache"));
    ASSERT_EQ(link().status, 0);
    const std::vector<fs::path> entries(fs::directory_iterator(folder.path("cache/ndtune/builds")), {});
    ASSERT_EQ(entries.size(), 1U);
    // A build from source stores its binary again, in a new file.
    fs::create_hard_link(entries[0], folder.path("first"));
    ASSERT_EQ(link().status, 0);
    EXPECT_TRUE(fs::equivalent(entries[0], folder.path("first")));

    fs::resize_file(entries[0], fs::file_size(entries[0]) / 2);
    ASSERT_EQ(link().status, 0);
    EXPECT_FALSE(fs::equivalent(entries[0], folder.path("first"))) << "a damaged entry is made anew";
}

TEST_F(AclStandIn, AStoppedCommandResumesAndLeavesOnlyTheTableAndItsLinks)
{
    struct Observer : OptimizeObserver {
        void stepped(const OptimizeProgress& progress) override
        {
            if (stops && progress.step == OptimizeStep::Confirm)
                source.request_stop();
        }
        void measured(const Measurement& measurement, bool resumed) override
        {
            explored += !resumed && measurement.phase == Phase::Explore;
        }
        bool stops = false;
        int explored = 0;
        std::stop_source source;
    } first, second;
    first.stops = true;
    const auto optimizeHeavy = [&](Observer& observer) {
        return optimizeAclTable({{standIn, "{table}"}}, {.table = path, .runs = 3}, observer,
                                observer.source.get_token(), {"heavy_f32_32_midgard_MP2"});
    };
    EXPECT_TRUE(optimizeHeavy(first).comparison.stopped);
    EXPECT_EQ(folder.read("t.csv"), slowTable);
    EXPECT_TRUE(optimizeHeavy(second).hasGain());
    EXPECT_GT(first.explored, 0);
    EXPECT_EQ(second.explored, 0);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST_F(AclStandIn, TheBatchSizeModifierIsSearchedWhereTableAndDeviceHaveOne)
{
    const std::string slow = "lws wbsm\nheavy_f32_32_midgard_MP2;1;1;1;3\n";
    folder.write("t.csv", slow);
    ASSERT_EQ(run({"optimize", "--acl-table", path, "--runs", "3"}).status, 0);
    EXPECT_NE(groupSize("heavy_f32_32"), 1U);
    EXPECT_EQ(readTable(path).row(0).wbsm, 3) << "this device has none, so the row keeps its own";

    folder.write("t.csv", slow);
    environment = {"OPENCL_LAYERS=" + installedPath("tests/lib/libcapture_spy.so"), "SPY_DRIVER=arm",
                   "SPY_LOG=" + folder.path("driver.log")};
    const Finished optimized = run({"optimize", "--acl-table", path, "--runs", "3"});
    EXPECT_CONTAINS(optimized.out, "in place of 1x1x1 wbsm=3");
    EXPECT_CONTAINS(folder.read("driver.log"), "wbsm 3\n") << "the baseline has the row's";
    EXPECT_LE(std::abs(readTable(path).row(0).wbsm), 2);
}
