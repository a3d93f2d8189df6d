#include "engine/base/files.h"
#include "engine/base/installation.h"
#include "engine/capture/programrun.h"
#include "tests/capture/capturefixture.h"

#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

namespace ndtune::test {

namespace {

namespace fs = std::filesystem;

class Capturing : public CaptureFixture {
protected:
    static std::string problemText(const CapturedLaunch& launch) { return readFile(launch.problemPath, 1 << 20); }

    /// The first int in the file that a key of the problem names.
    static int firstInt(const CapturedLaunch& launch, const std::string& key)
    {
        const std::string text = problemText(launch);
        const std::size_t start = text.find('"', text.find("\n" + key + " = ")) + 1;
        const std::string name = text.substr(start, text.find('"', start) - start);
        int value = 0;
        std::memcpy(&value, readFile(fs::path(launch.problemPath).parent_path() / name, 1 << 20).data(), sizeof(value));
        return value;
    }

    std::size_t storedFiles(const std::string& ending) const
    {
        std::size_t count = 0;
        for (const auto& entry : fs::directory_iterator(m_scratch.path("capture/data")))
            count += entry.path().extension() == ending;
        return count;
    }

    std::string keyOfCached(const Words& words, const std::string& name) const
    {
        EXPECT_EQ(capture(scene(joined({"cached"}, words)), name).status, 0);
        return readCapture(m_scratch.path(name)).launches.at(0).key;
    }
};

TEST_F(Capturing, ListsEachDistinctLaunchByShare)
{
    const Capture found = captureUnchanged(scene({"plain"}));
    ASSERT_EQ(found.launches.size(), 4U);
    EXPECT_EQ(launchOf(found, "scale_256_s").count, 3U);
    EXPECT_EQ(launchOf(found, "scale_128_s").count, 1U);
    EXPECT_EQ(launchOf(found, "scale_128_at64_s").offset, (Size3{64, 0, 0}));
    EXPECT_EQ(launchOf(found, "scale_256_by16_s").lws, (Size3{16, 1, 1}));
    double total = 0;
    double previous = 1;
    for (const CapturedLaunch& launch : found.launches) {
        EXPECT_EQ(launch.options, "-DUNUSED={1}");
        EXPECT_GT(launch.share, 0);
        EXPECT_LE(launch.share, std::exchange(previous, launch.share));
        total += launch.share;
    }
    EXPECT_NEAR(total, 1, 1e-9);
    // One source, and seven states of the buffer that are never stored twice; two are between repeats.
    EXPECT_EQ(storedFiles(".cl"), 1U);
    EXPECT_EQ(storedFiles(".bin"), 6U);
    EXPECT_CONTAINS(ndtune({"capture", "--list", found.folder}).out, "6 launches in ");
}

TEST_F(Capturing, KeepsTheExitStatusAndSurvivesACrash)
{
    EXPECT_EQ(capture(scene({"plain", "42"}), "failed").status, 42);
    const Finished crashed = capture(scene({"crash"}));
    EXPECT_EQ(crashed.status, 128 + SIGKILL);
    EXPECT_CONTAINS(crashed.err, "4 distinct, 4 replayable");
    EXPECT_EQ(launchOf(readCapture(m_scratch.path("capture")), "scale_256_s").count, 3U);
    EXPECT_EQ(capture({"/no/such/program"}).status, 127);
}

TEST_F(Capturing, TellsNoLayerFromNoLaunch)
{
    const Finished unloaded = capture({"true"});
    EXPECT_EQ(unloaded.status, 0);
    EXPECT_CONTAINS(unloaded.err, "the layer was not loaded");
    const Finished idle = capture(scene({"idle"}));
    EXPECT_CONTAINS(idle.err, "no kernel was launched");
    EXPECT_LACKS(idle.err, "not loaded");
}

TEST_F(Capturing, SumsThreadsContextsAndChildren)
{
    const Capture threaded = captureUnchanged(scene({"threads"}), "threads");
    EXPECT_EQ(threaded.problemPaths().size(), 5U);
    EXPECT_EQ(launchOf(threaded, "scale_256_s").count, 200U);

    const Capture forked = captureUnchanged(scene({"children"}), "children");
    ASSERT_EQ(forked.launches.size(), 1U);
    EXPECT_EQ(forked.launches[0].count, 9U);
    EXPECT_EQ(forked.processes, 3U);
}

TEST_F(Capturing, TakesContentsWhenTheLaunchRunsNotWhenItIsEnqueued)
{
    const Capture found = captureUnchanged(scene({"events"}));
    EXPECT_EQ(firstInt(launchOf(found, "scale_256"), "file"), 5);
    EXPECT_EQ(firstInt(launchOf(found, "scale_256"), "reference"), 16);
    EXPECT_EQ(firstInt(launchOf(found, "scale_128"), "file"), 16);
    EXPECT_EQ(firstInt(launchOf(found, "scale_128"), "reference"), 49);
}

TEST_F(Capturing, HidesItsProfilingAndItsEvents)
{
    EXPECT_EQ(captureUnchanged(scene({"queries"})).problemPaths().size(), 4U);
}

TEST_F(Capturing, ManyIdenticalLaunchesGiveOneProblem)
{
    m_environment.emplace_back("SPY_LOG=/dev/null");
    ASSERT_EQ(capture(scene({"repeat", "20002"})).status, 0);
    const Capture found = readCapture(m_scratch.path("capture"));
    EXPECT_EQ(found.problemPaths().size(), 1U);
    EXPECT_EQ(found.launches.at(0).count, 20'002U);
}

TEST_F(Capturing, KeepsEveryKindOfArgumentWithItsAliasing)
{
    const std::string text = problemText(captureUnchanged(scene({"arguments"})).launches.at(0));
    EXPECT_CONTAINS(text, "\"arg0\",\n    \"arg0\",");
    EXPECT_CONTAINS(text, "[buffers.around_arg2]\ntype = \"uchar\"\ncount = 1024\n");
    EXPECT_CONTAINS(text, "[buffers.arg3]\ntype = \"uchar\"\ncount = 512\nparent = \"around_arg2\"\noffset = 512\n");
    EXPECT_CONTAINS(text, "{ null = true },\n    { bytes = \"0000000000000000\" },");
    EXPECT_CONTAINS(text, "{ local_bytes = 8 },\n    { local_bytes = 256 },");
}

TEST_F(Capturing, TellsProgramsApart)
{
    const Capture found = captureUnchanged(scene({"programs", m_scratch.path()}));
    EXPECT_EQ(found.problemPaths().size(), 6U);
    EXPECT_EQ(storedFiles(".cl"), 2U);
    EXPECT_EQ(storedFiles(".program"), 2U);
    EXPECT_EQ(storedFiles(".spv"), 1U);
}

TEST_F(Capturing, SaysWhatCannotBeReplayed)
{
    const Capture found = captureUnchanged(scene({"unreplayable"}));
    EXPECT_EQ(launchOf(found, "scale_32").whyNotReplayed, "argument 0 is a GL or EGL object");
    EXPECT_EQ(launchOf(found, "scale_64").whyNotReplayed, "argument 0 is shared virtual memory");
    EXPECT_CONTAINS(launchOf(found, "scale_128").whyNotReplayed, "an extension made");
    EXPECT_TRUE(found.problemPaths().empty());
}

TEST_F(Capturing, KeepsToTheSizeCapAndTheFilter)
{
    const Finished capped = capture(scene({"threads"}), "capture", {"--max-bytes", "2.5K"});
    EXPECT_CONTAINS(capped.err, "5 distinct, 1 replayable");
    EXPECT_CONTAINS(capped.err, "size cap");
    EXPECT_EQ(storedFiles(".bin"), 2U);

    EXPECT_CONTAINS(capture(scene({"plain"}), "out", {"--kernel", "blur*"}).err, "4 distinct, 0 replayable");
    EXPECT_CONTAINS(capture(scene({"plain"}), "in", {"--kernel", "blur", "--kernel", "sc*"}).err, "4 replayable");
    EXPECT_EQ(capture(scene({"plain"}), "bad", {"--max-bytes", "lots"}).status, 2);
}

TEST_F(Capturing, ACachedBinaryKeepsItsSourcesKey)
{
    const std::string file = m_scratch.path("program.bin");
    const std::string key = keyOfCached({file}, "source");
    EXPECT_EQ(keyOfCached({file}, "bare"), key);
    EXPECT_EQ(keyOfCached({file, "-DCACHED"}, "options"), key);
}

TEST_F(Capturing, SoDoesOneThatWasSavedUnobserved)
{
    const std::string key = keyOfCached({m_scratch.path("first.bin")}, "source");
    for (const auto& entry : fs::directory_iterator(m_scratch.path("cache/ndtune/programs"))) {
        if (entry.is_regular_file())
            fs::remove(entry);
    }
    EXPECT_EQ(keyOfCached({m_scratch.path("first.bin")}, "binary"), key);
}

TEST_F(Capturing, IsPrivateAndLosesNothing)
{
    fs::create_directory(m_scratch.path("capture"));
    ASSERT_EQ(capture(scene({"plain"})).status, 0);
    const auto isPrivate = [](const fs::path& path) {
        return (fs::status(path).permissions() & (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none;
    };
    EXPECT_TRUE(isPrivate(m_scratch.path("capture")));
    for (const auto& entry : fs::recursive_directory_iterator(m_scratch.path("capture")))
        EXPECT_TRUE(isPrivate(entry)) << entry;

    const CapturedLaunch launch = launchOf(readCapture(m_scratch.path("capture")), "scale_256_s");
    replaceFile(launch.problemPath, "# edited\n");
    EXPECT_CONTAINS(capture(scene({"plain"})).err, "added to the earlier capture");
    EXPECT_EQ(problemText(launch), "# edited\n");
    EXPECT_EQ(launchOf(readCapture(m_scratch.path("capture")), "scale_256_s").count, 6U);

    m_scratch.write("photos/mine.png", "");
    const Finished refused = capture(scene({"plain"}), "photos");
    EXPECT_EQ(refused.status, 2);
    EXPECT_EQ(refused.out, "");
}

TEST_F(Capturing, AStopEndsAProgramThatIgnoresIt)
{
    std::stop_source stop;
    std::string output;
    const auto hear = [&](std::string_view text) {
        if ((output += text).ends_with("waiting\n"))
            stop.request_stop();
    };
    const ProgramRun run = runCaptured({scene({"hang"}), m_scratch.path(), m_environment, hear},
                                       {m_scratch.path("capture")}, stop.get_token());
    EXPECT_TRUE(run.stopped);
    EXPECT_EQ(run.signal, SIGKILL);
    EXPECT_EQ(run.capture.problemPaths().size(), 4U);
}

TEST_F(Capturing, TheLayerExportsOnlyItsEntryPoints)
{
    const std::string layer = installedPath("lib/ndtune/libndtune-layer.so");
    const Finished symbols = runProgram({"nm", "--dynamic", "--defined-only", "--format=just-symbols", layer});
    EXPECT_EQ(symbols.out, "clGetLayerInfo\nclInitLayer\n");
}

TEST_F(Capturing, KeepsTheExitStatusWhereItsCallerIgnoresChildren)
{
    EXPECT_EQ(runAlone({"env", "--ignore-signal=CHLD", installedPath("bin/ndtune"), "capture", "--out",
                        m_scratch.path("capture"), "--", "sh", "-c", "exit 42"})
                  .status,
              42);
}

TEST_F(Capturing, ListsCountsWithoutTimesAndWritesTheReport)
{
    ASSERT_EQ(capture(joined({"env", "NDTUNE_RECORD=counts"}, scene({"plain"}))).status, 0);
    const Finished listed =
        ndtune({"capture", "--list", m_scratch.path("capture"), "--report", m_scratch.path("list.json")});
    EXPECT_CONTAINS(listed.out, "6 launches: 4 distinct, 0 replayable");
    EXPECT_LACKS(listed.out, "%");
    EXPECT_CONTAINS(m_scratch.read("list.json"), "\"count\": 3");

    const Finished refused = capture(scene({"plain"}), "other", {"--report", m_scratch.path()});
    EXPECT_EQ(refused.status, 2);
    EXPECT_EQ(refused.out, "");
}

} // namespace

} // namespace ndtune::test
