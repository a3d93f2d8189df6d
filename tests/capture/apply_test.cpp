#include "engine/base/installation.h"
#include "engine/base/shellwords.h"
#include "engine/table/tablefile.h"
#include "tests/capture/capturefixture.h"

#include <filesystem>

namespace ndtune::test {

namespace {

class Applying : public CaptureFixture {
protected:
    void SetUp() override
    {
        m_output = capture(m_plain).out;
        m_capture = readCapture(m_scratch.path("capture"));
        m_untouched = takeDriverLog();
    }

    std::string key(const std::string& start) const { return launchOf(m_capture, start).key; }

    Finished runByEnvironment(const std::string& table, const std::string& layers)
    {
        m_environment[0] += ":" + layers;
        m_environment.push_back("NDTUNE_TABLE=" + table);
        return runAlone(m_plain);
    }

    const std::string m_layer = installedPath("lib/ndtune/libndtune-layer.so");
    const Words m_plain = scene({"plain"});
    std::string m_output;
    std::string m_untouched;
    Capture m_capture;
};

TEST_F(Applying, TheDriverGetsTheRowsSize)
{
    putRow({.key = key("scale_256_s"), .lws = {32, 1, 1}});
    putRow({.key = key("scale_128_s"), .lws = {48, 1, 1}});
    const Finished applied = apply(scene({"plain", "7"}), {"--report", m_scratch.path("report.json")});
    EXPECT_EQ(applied.status, 7);
    EXPECT_EQ(applied.out, m_output);
    EXPECT_EQ(takeDriverLog(), "scale 256 32\nscale 256 32\nscale 256 32\nscale 128 driver\nscale 128 driver\n"
                               "scale 256 16\nscale 256 7\n");
    EXPECT_CONTAINS(applied.err, "1 row applied, 2 missed, 1 refused");
    EXPECT_CONTAINS(applied.err, "48: x does not divide the global size");
    EXPECT_CONTAINS(m_scratch.read("report.json"), "\"changed\": 3");
}

TEST_F(Applying, RefusesRowsThatItCannotHonour)
{
    putRow({.key = key("scale_256_s"), .lws = {32, 1, 1}, .parameters = {{"TILE", std::int64_t{2}}}});
    putRow({.key = key("scale_128_s"), .lws = {32, 2, 1}});
    putRow({.key = key("scale_128_at"), .lws = {32, 1, 1}, .gws = {160, 1, 1}});
    putRow({.key = key("scale_256_by"), .lws = {32, 1, 1}, .device = "another device"});
    EXPECT_CONTAINS(apply(m_plain).err, "0 rows applied, 1 missed, 3 refused");
    EXPECT_EQ(takeDriverLog(), m_untouched);
}

TEST_F(Applying, TheProgramsOwnSizeNeedsAVerifiedRowAndConsent)
{
    for (const bool verified : {false, true}) {
        for (const bool consent : {false, true}) {
            putRow({.key = key("scale_256_by"), .lws = {64, 1, 1}, .verified = verified, .overridesProgram = consent});
            EXPECT_EQ(apply(m_plain).out, m_output);
            EXPECT_CONTAINS(takeDriverLog(), verified && consent ? "scale 256 64\n" : "scale 256 16\n");
        }
    }
}

TEST_F(Applying, ARowThatTheDriverRefusesIsTriedOnce)
{
    putRow({.key = key("scale_256_s"), .lws = {32, 1, 1}});
    m_environment.emplace_back("SPY_REFUSE=32");
    const Finished applied = apply(m_plain);
    EXPECT_EQ(applied.out, m_output);
    EXPECT_EQ(takeDriverLog(), "scale 256 32\n" + m_untouched);
    EXPECT_CONTAINS(applied.err, "the driver would not launch it (error -5)");
}

TEST_F(Applying, WorksByEnvironmentAloneEvenWhenNamedTwice)
{
    const std::string table = m_scratch.write("table.csv", key("scale_256_s") + ";32;1;1\r\n");
    const Finished applied = runByEnvironment(table, m_layer + ":" + m_layer);
    EXPECT_EQ(applied.out, m_output);
    EXPECT_CONTAINS(takeDriverLog(), "scale 256 32\n");
    EXPECT_CONTAINS(applied.err, "ndtune: 1 row applied, 3 missed, 0 refused");
}

TEST_F(Applying, ABadTableStopsTheCommandButNotAService)
{
    const std::string table = m_scratch.write("table.json", "{\n\"version\": oops");
    const Finished refused = apply(m_plain);
    EXPECT_EQ(refused.status, 2);
    EXPECT_EQ(refused.out, "");

    const Finished service = runByEnvironment(table, m_layer);
    EXPECT_EQ(service.status, 0);
    EXPECT_EQ(takeDriverLog(), m_untouched);
    EXPECT_CONTAINS(service.err, "table.json:2");
}

TEST_F(Applying, ATableServesAMachineThatOnlyHasTheBinary)
{
    const Words program = scene({"cached", m_scratch.path("program.bin")});
    capture(program, "source");
    putRow({.key = readCapture(m_scratch.path("source")).launches.at(0).key, .lws = {32, 1, 1}});
    std::filesystem::remove_all(m_scratch.path("cache"));
    apply(program);
    EXPECT_EQ(takeDriverLog(), "scale 256 32\n");
    // Another source is another program, whatever its kernel is called.
    apply(scene({"repeat", "1"}));
    EXPECT_EQ(takeDriverLog(), "scale 256 driver\n");
}

TEST_F(Applying, AComparisonInterleaves)
{
    const Words program = scene({"repeat", "1"});
    capture(program, "once");
    putRow({.key = readCapture(m_scratch.path("once")).launches.at(0).key, .lws = {32, 1, 1}});
    const Finished compared = apply(program, {"--compare", "--runs", "2"});
    EXPECT_EQ(compared.status, 0);
    const std::string without = "scale 256 driver\n";
    const std::string with = "scale 256 32\n";
    EXPECT_EQ(takeDriverLog(), without + with + with + without + without + with);
    EXPECT_CONTAINS(compared.out, "2 runs each way");
    EXPECT_LACKS(compared.out, "not measured");
}

TEST_F(Applying, AComparisonSaysWhenNothingChangedOrARunFailed)
{
    putRow({.key = "other_midgard_MP2", .lws = {32, 1, 1}});
    EXPECT_CONTAINS(apply(m_plain, {"--compare", "--runs", "2"}).out, "No gain: the table changed no launch");
    const Finished failed = apply(scene({"plain", "5"}), {"--compare"});
    EXPECT_EQ(failed.status, 5);
    EXPECT_CONTAINS(failed.err, "ended with status 5 in a run without the table");
}

TEST_F(Applying, TuneNewAddsOnlyWhatIsMissing)
{
    putRow({.key = key("scale_256_s"), .lws = {2, 1, 1}});
    const Finished first = apply(scene({"plain", "3"}), {"--tune-new", "--timeout", "300"});
    EXPECT_EQ(first.status, 3);
    EXPECT_EQ(first.out, m_output);
    EXPECT_CONTAINS(first.err, "Tuning 3 new launches");
    // A search that was too noisy to tell saves no row, and the next run makes it again.
    for (int attempt = 0; attempt < 10 && readTable(m_scratch.path("table.json")).size() < 4; ++attempt)
        apply(m_plain, {"--tune-new", "--timeout", "300"});
    const Table table = readTable(m_scratch.path("table.json"));
    EXPECT_EQ(table.rowsInEffect().size(), 4U);
    EXPECT_EQ(table.find(key("scale_256_s"), "")->lws, (Size3{2, 1, 1}));

    const Finished second = apply(m_plain, {"--tune-new"});
    EXPECT_CONTAINS(second.err, " 0 missed");
    EXPECT_LACKS(second.err, "Tuning");
}

TEST_F(Applying, RowsOfAnotherDriverAreFlaggedOnce)
{
    for (const char* start : {"scale_256_s", "scale_128_s"})
        putRow({.key = key(start), .lws = {32, 1, 1}, .driver = "0.1"});
    const std::string said = runByEnvironment(m_scratch.path("table.json"), m_layer).err;
    EXPECT_CONTAINS(said, "2 rows applied");
    EXPECT_CONTAINS(said, "stale rows: they were measured with driver 0.1");
    EXPECT_EQ(said.find("stale"), said.rfind("stale"));
    EXPECT_CONTAINS(apply(m_plain).err, "stale rows");
}

TEST_F(Applying, TuneNewSaysWhereItsCopiesWent)
{
    const Finished tuned =
        apply(scene({"repeat", "1"}), {"--tune-new", "--max-launches", "2", "--timeout", "300", "--json"});
    EXPECT_CONTAINS(tuned.out, "\"why_not_replayed\":\"its copy was deleted");
}

TEST_F(Applying, ARowOfAnotherDeviceIsPointedOut)
{
    const CapturedLaunch& launch = launchOf(m_capture, "scale_256_s");
    putRow({.key = launch.configId + "_g76_MP12", .lws = {32, 1, 1}});
    EXPECT_CONTAINS(apply(m_plain).err, "a row only for another device; this program runs on " + launch.device);
    EXPECT_EQ(takeDriverLog(), m_untouched);
    EXPECT_CONTAINS(capture(m_plain).err, joinShellWords({"--table", "tuned.json", "--device", launch.device}));
}

} // namespace

} // namespace ndtune::test
