// The whole way: capture, replay, tune and apply, with Debian's ffmpeg and OpenCV where they are installed.

#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/base/json.h"
#include "engine/base/shellwords.h"
#include "engine/table/tablefile.h"
#include "tests/capture/capturefixture.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace ndtune::test {

namespace {

namespace fs = std::filesystem;

class Replaying : public CaptureFixture {
protected:
    static void edit(const std::string& path, const std::string& from, const std::string& to)
    {
        std::string text = readFile(path, 1 << 20);
        replaceFile(path, text.replace(text.find(from), from.size(), to));
    }

    Finished tune(const std::string& target, const Words& options) const
    {
        return ndtune(joined({"tune", target, "--timeout", "300", "--json"}, options));
    }
};

TEST_F(Replaying, GivesTheProgramsOwnOutput)
{
    for (const char* name : {"plain", "arguments", "images", "events"}) {
        for (const CapturedLaunch& launch : captureUnchanged(scene({name}), name).launches)
            expectReplays(launch);
    }
}

TEST_F(Replaying, ANullPointerMayLookLikeLocalMemory)
{
    const CapturedLaunch launch = captureUnchanged(scene({"arguments"})).launches.at(0);
    edit(launch.problemPath, "{ null = true }", "{ local_bytes = 8 }");
    expectReplays(launch);
}

TEST_F(Replaying, NeedsNoFileOfTheProgram)
{
    const Capture found = captureUnchanged(scene({"programs", m_scratch.path()}));
    fs::remove(m_scratch.path("more.h"));
    // One is IL, which the spy builds for the runner too.
    for (const CapturedLaunch& launch : found.launches)
        expectReplays(launch);
}

TEST_F(Replaying, AnEditThatChangesTheOutputIsCaught)
{
    const std::string path = captureUnchanged(scene({"repeat", "1"})).launches.at(0).problemPath;
    edit(path, "{ bytes = \"01000000\" }", "2");
    const Finished tuned = tune(path, {"--max-launches", "2"});
    EXPECT_EQ(tuned.status, 1);
    EXPECT_CONTAINS(tuned.out, "\"failed\"");
}

TEST_F(Replaying, AFolderIsATargetInOrderOfShare)
{
    const Capture found = captureUnchanged(scene({"plain"}));
    const Finished tuned = tune(found.folder, {"--max-launches", "2"});
    const Json results = parseJson(tuned.out, "output").at("results");
    ASSERT_EQ(results.size(), found.launches.size());
    for (std::size_t index = 0; index < results.size(); ++index)
        EXPECT_EQ(results[index].at("key"), found.launches[index].key);
}

TEST_F(Replaying, ReadsNothingOutsideTheFolder)
{
    const std::string path = captureUnchanged(scene({"repeat", "1"})).launches.at(0).problemPath;
    const std::string original = readFile(path, 1 << 20);
    const std::string outside = m_scratch.write("outside.cl", "#error a secret\n");
    fs::create_symlink(outside, m_scratch.path("capture/link.cl"));
    m_scratch.write("capture/quoted.cl", "#include \"" + outside + "\"\n");
    m_scratch.write("capture/searched.cl", "#include <outside.cl>\n");
    m_scratch.write("capture/computed.cl", "#define NAME \"" + outside + "\"\n#include NAME\n");
    m_scratch.write("capture/spliced.cl", "#/**/inc\\\nlude \"" + outside + "\"\n");
    m_scratch.write("capture/plain.cl", "kernel void scale(global int* data, int by) {}\n");
    for (const auto& [source, options] :
         std::initializer_list<std::pair<std::string, std::string>>{{"../outside.cl", ""},
                                                                    {outside, ""},
                                                                    {"link.cl", ""},
                                                                    {"quoted.cl", ""},
                                                                    {"searched.cl", "-I " + m_scratch.path()},
                                                                    {"computed.cl", ""},
                                                                    {"spliced.cl", ""},
                                                                    {"plain.cl", "-include " + outside}}) {
        replaceFile(path, original);
        edit(path, "source = ", "options = \"" + options + "\"\nsource = \"" + source + "\" # ");
        for (const std::string& target : {path, m_scratch.path("capture")}) {
            const Finished tuned = tune(target, {"--max-launches", "2"});
            EXPECT_EQ(tuned.status, 2) << source << ": " << tuned.err;
            EXPECT_LACKS(tuned.out + tuned.err, "a secret") << source;
        }
    }
}

TEST_F(Replaying, FfmpegsFramesAreIdentical)
{
    if (runProgram({"ffmpeg", "-version"}).status != 0)
        GTEST_SKIP() << "needs ffmpeg";
    const Words ffmpeg = splitShellWords(
        "ffmpeg -v error -nostdin -init_hw_device opencl=ocl:0.0 -filter_hw_device ocl -f lavfi -i "
        "testsrc2=s=320x240:r=5 -vf format=yuv420p,hwupload,avgblur_opencl=3,hwdownload,format=yuv420p -frames:v 2 "
        "-f framemd5 -");
    const Capture found = captureUnchanged(ffmpeg);
    EXPECT_CONTAINS(takeDriverLog(), "avgblur_vert 160x120 driver\n");
    ASSERT_EQ(found.launches.size(), 4U);
    EXPECT_EQ(launchOf(found, "avgblur_horiz_320x240").count, 2U);
    EXPECT_EQ(launchOf(found, "avgblur_horiz_160x120").count, 4U);

    const Finished tuned = tune(found.folder, {"--max-configs", "3", "--table", m_scratch.path("table.json")});
    ASSERT_EQ(tuned.status, 0) << tuned.err;
    // A busy machine may be too noisy for a verdict, and such a search saves no row.
    const Json results = parseJson(tuned.out, "output").at("results");
    ASSERT_EQ(results.size(), 4U);
    for (const Json& result : results) {
        if (result.at("verdict") != "inconclusive")
            continue;
        EXPECT_EQ(result.at("reason"), "too_noisy") << result.at("advice");
        putRow({.key = result.at("key"), .device = found.launches[0].device});
    }
    putRow({.key = launchOf(found, "avgblur_vert_160x120").key, .lws = {20, 6, 1}, .device = found.launches[0].device});
    const Finished applied = apply(ffmpeg);
    const std::vector<Row> rows = readTable(m_scratch.path("table.json")).rowsInEffect();
    const auto winners = std::ranges::count_if(rows, [](const Row& row) { return row.lws != driverChoice; });
    EXPECT_EQ(rows.size(), 4U);
    EXPECT_CONTAINS(applied.err,
                    std::to_string(winners) + (winners == 1 ? " row" : " rows") + " applied, 0 missed, 0 refused");
    const std::string log = takeDriverLog();
    EXPECT_CONTAINS(log, "avgblur_vert 160x120 20x6\n");
    EXPECT_LACKS(log, "avgblur_vert 160x120 driver\n");
    EXPECT_EQ(applied.out, runAlone(ffmpeg).out);
}

TEST_F(Replaying, OpenCvKeepsItsKeysAndItsColumnFiltersSize)
{
    const Words program{installedPath("tests/bin/capture_opencv")};
    if (!fs::exists(program[0]))
        GTEST_SKIP() << "needs libopencv-imgproc-dev";
    const Capture first = captureUnchanged(program, "source");
    const Capture second = captureUnchanged(program, "binary");
    ASSERT_EQ(second.launches.size(), 3U);
    for (const CapturedLaunch& launch : second.launches) {
        EXPECT_EQ(launchOf(first, launch.configId).key, launch.key);
        EXPECT_CONTAINS(readFile(launch.problemPath, 1 << 20), "\nbinary = ");
        expectReplays(launch);
    }

    // Its size is compiled in, and nothing declares that. Columns are independent, so only the height matters.
    const CapturedLaunch& column = launchOf(first, "col_filter");
    const Finished tuned = tune(column.problemPath, {"--max-configs", "12", "--table", m_scratch.path("table.json")});
    const Json result = parseJson(tuned.out, "output").at("results").at(0);
    int wrong = 0;
    for (const Json& trial : result.at("trials")) {
        wrong += trial.at("status") == "wrong";
        EXPECT_EQ(trial.at("status") == "ok", trial.at("lws").at(1) == 16) << trial.dump();
    }
    EXPECT_GT(wrong, 0);

    putRow({.key = column.key, .lws = {8, 8, 1}, .device = column.device, .overridesProgram = true});
    putRow({.key = launchOf(first, "RGB2Gray").key, .lws = {32, 3, 1}});
    const Finished applied = apply(program);
    const std::string log = takeDriverLog();
    EXPECT_CONTAINS(log, "RGB2Gray 256x96 32x3\n");
    EXPECT_CONTAINS(log, "col_filter 128x96 16x16\n");
    EXPECT_EQ(applied.out, runAlone(program).out);
}

} // namespace

} // namespace ndtune::test
