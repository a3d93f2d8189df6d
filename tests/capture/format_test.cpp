#include "engine/base/files.h"
#include "engine/base/hash.h"
#include "engine/capture/comparedtime.h"
#include "engine/capture/compilerfiles.h"
#include "engine/capture/folder.h"
#include "engine/capture/launchkey.h"
#include "engine/capture/launchlog.h"
#include "engine/capture/layersettings.h"
#include "engine/capture/summary.h"
#include "tests/support/expect.h"
#include "tests/support/scratch.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <random>

namespace ndtune::test {

namespace {

namespace fs = std::filesystem;

TEST(LaunchKey, NeverChanges)
{
    const ProgramTag tag(false,
                         contentHash("kernel void scale(global int* data, int by) { data[get_global_id(0)] = "
                                     "data[get_global_id(0)] * by + 1; }"),
                         "  -DUNUSED={1}\n");
    EXPECT_EQ(launchConfigId("scale", {1, {256, 1, 1}}, tag), "scale_256_s2a4d688578a4");
    EXPECT_EQ(launchConfigId("blur", {2, {64, 1, 1}, {0, 8, 0}, {16, 1, 1}}, tag),
              "blur_64x1_at0x8_by16x1_s2a4d688578a4");
    EXPECT_LT(launchConfigId(std::string(300, 'k') + "/../", {}, tag).size(), 100U);
}

TEST(LaunchKey, DistinctLaunchesHaveDistinctKeysThatParse)
{
    std::mt19937 random(1);
    std::map<std::string, std::pair<Geometry, std::string>> seen;
    for (int round = 0; round < 5000; ++round) {
        Geometry geometry{.dimensions = static_cast<unsigned>(1 + random() % 3)};
        const bool givesLocal = random() % 2 == 0;
        geometry.lws = givesLocal ? Size3{1, 1, 1} : driverChoice;
        for (unsigned axis = 0; axis < geometry.dimensions; ++axis) {
            geometry.gws[axis] = 1 + random() % 2;
            geometry.offset[axis] = random() % 2;
            geometry.lws[axis] = givesLocal ? 1 + random() % 2 : 0;
        }
        const std::pair launch(geometry, "-DN=" + std::to_string(random() % 3));
        const ProgramTag tag(false, "source", launch.second);
        const std::string key = launchConfigId("k", geometry, tag) + "_g76_MP12";
        EXPECT_TRUE(seen.emplace(key, launch).first->second == launch) << key;
        EXPECT_EQ(parseLaunchKey(key).value().program.text(), tag.text());
    }
    EXPECT_FALSE(parseLaunchKey("gemm_f32_256_g76_MP12"));
}

TEST(LaunchKey, OnlyABinaryMayPassForAnotherProgram)
{
    const ProgramTag source(false, "a", "-DN=1");
    EXPECT_FALSE(source.mayBeSameProgram({false, "b", "-DN=1"}));
    EXPECT_TRUE(source.mayBeSameProgram({true, "b", "-DN=1"}));
    EXPECT_TRUE(source.mayBeSameProgram({true, "b", ""}));
    EXPECT_FALSE(source.mayBeSameProgram({true, "b", "-DN=2"}));
}

TEST(CompilerFiles, AreFoundHoweverTheyAreSpelled)
{
    for (const char* source :
         {"#include <a>", "x\r  # include_next A", "%:import \"a\"", "?\?=include <a>", "#inc\\ \nlude <a>",
          "/* \n */ #include <a>", "#/**/include <a>", "#if __has_include(<a>)"})
        EXPECT_TRUE(sourceReadsFiles(source)) << source;
    EXPECT_FALSE(sourceReadsFiles("// #include <a>\n#define included(a) #a /* b */\n#if A\n#endif"));
    for (const char* options : {"-include a.h", "-DA -imacros a.h", "@more", "\"-include\" a.h", "-s /tmp/a.cl"})
        EXPECT_TRUE(optionThatReadsFiles(options)) << options;
    EXPECT_FALSE(optionThatReadsFiles("-D  A=1/2 -DB=3/4 -I /usr/include -I../a -cl-std=CL2.0 -w"));
}

TEST(ByteCount, ReadsUnits)
{
    EXPECT_EQ(parseByteCount("0"), 0U);
    EXPECT_EQ(parseByteCount("1.5k"), 1536U);
    EXPECT_EQ(parseByteCount("64 MB"), 64U << 20);
    EXPECT_EQ(parseByteCount("2GiB"), 2U << 30);
    for (const char* text : {"", "M", "-1", "1,5M", "3 parsecs", "99999999999T"})
        EXPECT_FALSE(parseByteCount(text)) << text;
}

class CaptureFolder : public testing::Test {
protected:
    CaptureFolder()
    {
        prepareCaptureFolder(m_folder);
        LaunchLog log(m_folder);
        for (const auto& [name, nanoseconds] : {std::pair("fast", 1'000'000U), std::pair("slow", 3'000'000U)}) {
            Tally& tally = *log.add({.configId = name, .key = name, .kernel = name}).tally;
            tally.launches = 4;
            tally.timed = 2;
            tally.deviceNs = nanoseconds;
        }
        m_log = m_folder + "/log/" + captureLogs(m_folder).at(0);
        m_text = readFile(m_log, 1 << 20);
    }

    Scratch m_scratch;
    std::string m_folder = m_scratch.path("capture");
    std::string m_log;
    std::string m_text;
};

TEST_F(CaptureFolder, UntimedLaunchesCountLikeTheTimedOnes)
{
    const Capture capture = readCapture(m_folder);
    EXPECT_EQ(capture.launches.at(0).kernel, "slow");
    EXPECT_DOUBLE_EQ(capture.launches[0].deviceMs, 6);
    EXPECT_DOUBLE_EQ(capture.launches[0].share, 0.75);
}

TEST_F(CaptureFolder, OpensWhereverItsLogWasCut)
{
    for (std::size_t length = 0; length < m_text.size(); ++length) {
        const std::string part = m_text.substr(0, length);
        writePrivateFile(m_log, part);
        const auto lines = static_cast<std::size_t>(std::ranges::count(part, '}'));
        EXPECT_EQ(readCapture(m_folder).launches.size(), lines == 0 ? 0 : lines - 1);
    }
}

TEST_F(CaptureFolder, ALogReadsTheSameAfterAnEditor)
{
    writePrivateFile(m_log, "\xef\xbb\xbf\r\n" + m_text.substr(0, m_text.size() - 1) + "  ");
    const Capture capture = readCapture(m_folder);
    EXPECT_EQ(capture.launches.size(), 2U);
    EXPECT_TRUE(capture.warnings.empty());
}

TEST_F(CaptureFolder, SaysWhenItsLogLacksWhatWasCounted)
{
    writePrivateFile(m_log, "");
    EXPECT_CONTAINS(readCapture(m_folder).warnings.at(0), "lacks the lines of some launches");
}

TEST_F(CaptureFolder, NamesNothingOutside)
{
    m_scratch.write("outside.toml", "");
    fs::create_symlink("../outside.toml", m_folder + "/fast.toml");
    writePrivateFile(m_log, m_text.replace(m_text.find("\"config_id\":\"slow\""), 18, "\"config_id\":\"../outside\""));
    const Capture capture = readCapture(m_folder);
    EXPECT_TRUE(capture.problemPaths().empty());
    EXPECT_CONTAINS(capture.warnings.at(0), ".jsonl:3: '../outside' is not a config id");
}

TEST_F(CaptureFolder, ANewerVersionIsRefused)
{
    m_scratch.write("capture/capture.json", R"({"format": "ndtune-capture", "version": 2})");
    EXPECT_CONTAINS(messageOf([&] { readCapture(m_folder); }), "use a newer NDTune");
    EXPECT_CONTAINS(messageOf([&] { prepareCaptureFolder(m_folder); }), "use a newer NDTune");
}

TEST(ComparedTimes, GivesStudentsInterval)
{
    // The ratios are 1, 2 and 4: log 2 either way of 2, and t is 4.303 for two degrees of freedom.
    const ComparedTime time = compareTimes({10, 20, 40, 99}, {10, 10, 10}, true);
    EXPECT_NEAR(time.speedup, 2, 1e-12);
    EXPECT_NEAR(time.speedupInterval[1], 11.19, 0.01);
    EXPECT_EQ(time.verdict, TimeVerdict::NoGain);
    EXPECT_EQ(compareTimes({20, 21, 20}, {10, 10, 11}, true).verdict, TimeVerdict::Faster);
    EXPECT_EQ(compareTimes({10, 10, 11}, {20, 21, 20}, true).verdict, TimeVerdict::Slower);
    EXPECT_EQ(compareTimes({20, 21, 20}, {10, 10, 11}, false).verdict, TimeVerdict::NoGain);
    EXPECT_EQ(compareTimes({0, 0}, {0, 0}, true).verdict, TimeVerdict::Unmeasured);
}

TEST(ComparedTimes, NoiseSeldomPassesForAGain)
{
    std::mt19937 random(1);
    std::lognormal_distribution<double> noise(0, 0.1);
    int gains = 0;
    for (int round = 0; round < 1000; ++round) {
        std::array<std::vector<double>, 2> times;
        for (int run = 0; run < 20; ++run)
            times[run % 2 == 0].push_back(noise(random));
        gains += compareTimes(times[0], times[1], true).verdict == TimeVerdict::Faster;
    }
    EXPECT_LT(gains, 40);
}

TEST(ComparedTimes, SaysPlainlyWhenThereIsNoGain)
{
    Comparison comparison{.device = compareTimes({10, 11, 10}, {11, 10, 10}, true),
                          .wall = compareTimes({10, 10, 10}, {20, 20, 20}, true)};
    comparison.applied.launches.push_back({.changedCount = 1});
    EXPECT_EQ(comparisonSummary(comparison).back(), "No gain: with the table, the program shows no measurable gain in "
                                                    "device time and is 2.00x slower in wall time.");
}

} // namespace

} // namespace ndtune::test
