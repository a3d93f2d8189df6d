// Which launches a capture keeps, which rows serve them, and what a comparison says of the output.

#include "engine/base/files.h"
#include "engine/base/hash.h"
#include "engine/base/installation.h"
#include "engine/base/shellwords.h"
#include "engine/capture/launchkey.h"
#include "engine/capture/observedrun.h"
#include "engine/table/keyparts.h"
#include "engine/table/sizerule.h"
#include "tests/capture/capturefixture.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

namespace ndtune::test {

namespace {

class Choosing : public CaptureFixture {
protected:
    Capture profile(const Words& words, LayerSettings settings = {.record = LayerSettings::Record::Profile}) const
    {
        return runObserved({.words = scene(words), .environment = m_environment}, settings, {}, {}).capture;
    }

    /// Eight times too large, so that the last items are never written.
    void putWrongTileRow()
    {
        putRow({.key = profile({"black"}).launches.at(0).key,
                .lws = {64, 1, 1},
                .verified = true,
                .overridesProgram = true});
    }

    Finished captureUnderFileLimit(int blocks) const
    {
        const Words command = joined({installedPath("bin/ndtune"), "capture", "--out", m_scratch.path("capture"), "--"},
                                     scene({"tiny", "2097152"}));
        // The limit must leave room for the compiler's files. The output goes through a pipe, which has none.
        return runProgram(
            {"bash", "-c",
             "set -o pipefail; (ulimit -f " + std::to_string(blocks) + "; " + joinShellWords(command) + ") 2>&1 | cat"},
            {"XDG_CACHE_HOME=" + m_scratch.path("cache")});
    }
};

TEST_F(Choosing, ALaterLaunchReplacesAWarmUpOnZeros)
{
    const CapturedLaunch launch = captureUnchanged(scene({"black"})).launches.at(0);
    EXPECT_CONTAINS(readFile(launch.problemPath, 1 << 20), "\nreference = ");
}

TEST_F(Choosing, AProfileSaysWhichScalarsChangedAndWhenTheTimeWasSpent)
{
    const CapturedLaunch launch = profile({"bounds"}).launches.at(0);
    EXPECT_EQ(launch.arguments.varyingScalars, std::set<unsigned>{1});
    EXPECT_EQ(launch.arguments.constantScalars, (std::map<unsigned, std::string>{{2, {"\3\0\0\0", 4}}}));
    EXPECT_TRUE(launch.arguments.overlapping.empty());
    const std::uint64_t costliest = std::ranges::max(launch.durations, {}, &DurationClass::totalMs).firstOccurrence;
    EXPECT_TRUE(costliest == 2 || costliest == 3) << costliest;
}

TEST_F(Choosing, AProfileSaysWhichBuffersOverlapped)
{
    EXPECT_EQ(profile({"arguments"}).launches.at(0).arguments.overlapping, (std::set<unsigned>{0, 1, 2, 3}));
}

TEST_F(Choosing, OnlyTheOccurrenceThatWasAskedForIsCopied)
{
    const std::string key = profile({"bounds"}).launches.at(0).key;
    const Capture found = profile({"bounds"}, {.capture = {m_scratch.path("capture")}, .samples = {{key, 2}}});
    ASSERT_EQ(found.problemPaths().size(), 1U);
    EXPECT_CONTAINS(readFile(found.launches.at(0).samples.at(0).problemPath, 1 << 20), "# 100000 as an int");
}

TEST_F(Choosing, ManySizesShareAFewEntries)
{
    const Capture found = profile({"sizes", "2000"}, {.record = LayerSettings::Record::Profile, .maxSizes = 16});
    EXPECT_EQ(found.launches.size(), 16U + 7);
    std::uint64_t count = 0;
    for (const CapturedLaunch& launch : found.launches)
        count += launch.count;
    EXPECT_EQ(count, 2000U);
}

TEST_F(Choosing, ARuleServesOtherSizesWithinItsRange)
{
    const CapturedLaunch launch = profile({"tiny", "256"}).launches.at(0);
    const SizeRule rule{launchKeyPattern(launch.kernel, launch.lws, launch.key), {64, 1, 1}, {1024, 1, 1}, true};
    putRow({.key = launch.key,
            .lws = {32, 1, 1},
            .gws = launch.gws,
            .verified = true,
            .overridesProgram = true,
            .rule = std::make_shared<const SizeRule>(rule)});
    const Words program = scene({"tiny", "512", "1001", "997", "2048"});
    const Finished applied = apply(program);
    const std::string log = takeDriverLog();
    for (const char* line : {"scale 512 32\n", "scale 1001 13\n", "scale 997 1\n", "scale 2048 1\n"})
        EXPECT_CONTAINS(log, line);
    EXPECT_CONTAINS(applied.err, "1 row applied, 2 missed, 0 refused");
    EXPECT_EQ(applied.out, runAlone(program).out);
}

TEST_F(Choosing, AKeySurvivesTextWithNoEffect)
{
    const std::string key = profile({"decorated", "", ""}).launches.at(0).key;
    EXPECT_EQ(profile({"decorated", "// built at noon\n", "\n\n__constant int unique_4f2a = 0;"}).launches.at(0).key,
              key);
    EXPECT_NE(profile({"decorated", "#define by by\n", ""}).launches.at(0).key, key);
}

TEST_F(Choosing, AKeyOfTheVerbatimSourceGoesOnMatching)
{
    const Words program{"decorated", "/* licence */\n", ""};
    const CapturedLaunch launch = profile(program).launches.at(0);
    const ProgramTag verbatim(false,
                              contentHash(program[1] +
                                          "kernel void scale(global int* data, int by) { data[get_global_id(0)] = "
                                          "data[get_global_id(0)] * by + 1; }"),
                              "");
    putRow({.key = launchConfigId("scale", {1, launch.gws}, verbatim) + "_" + splitEnding(launch.key).device(),
            .lws = {32, 1, 1}});
    EXPECT_CONTAINS(apply(scene(program)).err, verbatim.text());
    EXPECT_EQ(takeDriverLog(), "scale 256 32\n");
}

TEST_F(Choosing, RowsThatChangeNothingOrCannotMatchAreNotCalledApplied)
{
    putRow({.key = profile({"repeat", "1"}).launches.at(0).key});
    putRow({.key = "scale_256", .lws = {32, 1, 1}});
    const std::string said = apply(scene({"repeat", "1"})).err;
    EXPECT_CONTAINS(said, "0 rows applied, 0 missed, 0 refused; 1 row matched and changed nothing");
    EXPECT_CONTAINS(said, "the row 'scale_256' can never match");
}

TEST_F(Choosing, AComparisonSaysWhenTheOutputDiffers)
{
    putWrongTileRow();
    const Finished printed = apply(scene({"black", "clock"}), {"--compare", "--runs", "2"});
    EXPECT_CONTAINS(printed.out, "the program's output differs. In standard output: line 1 has '0' in place of '771'");
    EXPECT_CONTAINS(printed.err, "the program differs from itself");

    const std::string file = m_scratch.path("result.txt");
    EXPECT_CONTAINS(apply(scene({"black", file}), {"--compare", "--runs", "2", "--json"}).out, "\"same_output\":null");
    EXPECT_CONTAINS(apply(scene({"black", file}), {"--compare", "--runs", "2", "--json", "--check", file}).out,
                    "\"same_output\":false");
    const Finished unwritten = apply(scene({"black"}), {"--compare", "--check", file});
    EXPECT_EQ(unwritten.status, 2);
    EXPECT_CONTAINS(unwritten.err, "did not write it");
}

TEST_F(Choosing, NothingIsReadOnceTheSizeCapIsSpent)
{
    const Finished captured =
        capture(scene({"tiny", "4096", "4100", "4104", "4108"}), "capture", {"--max-bytes", "40K"});
    const Capture found = readCapture(m_scratch.path("capture"));
    EXPECT_CONTAINS(captured.err, "4 distinct, 1 replayable");
    EXPECT_CONTAINS(launchOf(found, "scale_4100").whyNotReplayed, "would take the capture past");
    EXPECT_CONTAINS(launchOf(found, "scale_4108").whyNotReplayed, "has reached its size cap");
}

TEST_F(Choosing, ALimitOnFileSizeDoesNotKillTheProgram)
{
    const Finished captured = captureUnderFileLimit(6000);
    EXPECT_EQ(captured.status, 0) << captured.out;
    EXPECT_CONTAINS(captured.out, "File too large");
    EXPECT_CONTAINS(captured.out, "1 distinct, 0 replayable");
}

} // namespace

} // namespace ndtune::test
