#include "engine/base/files.h"
#include "engine/base/hash.h"
#include "engine/capture/launchkey.h"
#include "engine/capture/layersettings.h"
#include "engine/program/optimize.h"
#include "engine/program/optimizejson.h"
#include "engine/table/sizerule.h"
#include "engine/table/tablefile.h"
#include "tests/capture/capturefixture.h"

#include <algorithm>
#include <filesystem>
#include <memory>

namespace ndtune::test {

namespace {

class Optimizing : public CaptureFixture, public OptimizeObserver {
protected:
    void stepped(const OptimizeProgress& progress) override
    {
        if (m_stopsAt == progress.step)
            m_stop.request_stop();
    }

    OptimizeReport optimize(const Words& words)
    {
        m_stop = {};
        return optimizeProgram({.words = scene(words), .environment = m_environment}, m_options, *this,
                               m_stop.get_token());
    }

    Finished optimizeCommand(const Words& program, const Words& options = {}) const
    {
        return ndtune(joined(joined({"optimize", "--table", m_options.table}, options), joined({"--"}, program)));
    }

    bool hasWorkFolder() const
    {
        return std::ranges::any_of(std::filesystem::directory_iterator(m_scratch.path()), [](const auto& entry) {
            return entry.path().filename().string().starts_with("table.json.work");
        });
    }

    OptimizeOptions m_options{
        .table = m_scratch.path("table.json"), .rewrites = "none", .maxSeconds = 3, .timeoutSeconds = 300};
    std::optional<OptimizeStep> m_stopsAt;
    std::stop_source m_stop;
};

TEST_F(Optimizing, ResumesAndGivesATableThatServesAnotherSize)
{
    const Words program{"tiny", "1048576"};
    m_options.maxSeconds = 60;
    m_stopsAt = OptimizeStep::Confirm;
    const OptimizeReport stopped = optimize(program);
    EXPECT_TRUE(stopped.comparison.stopped);
    EXPECT_EQ(stopped.searches, 1U);
    EXPECT_FALSE(std::filesystem::exists(m_options.table));

    m_stopsAt.reset();
    const OptimizeReport report = optimize(program);
    EXPECT_EQ(report.searches, 0U);
    ASSERT_EQ(report.kernels.at(0).outcome, KernelOutcome::Faster) << report.kernels[0].detail;
    EXPECT_EQ(report.comparison.sameOutput, true);
    EXPECT_CONTAINS(optimizeSummary(report).back(), "Run it with: ndtune apply --table");
    EXPECT_FALSE(hasWorkFolder());

    const Finished applied = apply(scene({"tiny", "2097152"}));
    EXPECT_CONTAINS(applied.err, "by rule in place of 1\n");
    EXPECT_LACKS(takeDriverLog(), "scale 2097152 1\n");
}

TEST_F(Optimizing, AThousandSizesTakeAFewSearches)
{
    m_environment.emplace_back("SPY_LOG=/dev/null");
    m_options.capture.folder = m_scratch.path("kept");
    m_options.runs = 2;
    const OptimizeReport report = optimize({"sizes", "1000"});
    EXPECT_EQ(report.kernels.at(0).launches, 1000U);
    EXPECT_TRUE(report.searches >= 1 && report.searches <= 5) << report.searches;
    EXPECT_LE(readCapture(m_options.capture.folder).launches.size(), 32U);
    EXPECT_LE(report.comparison.applied.launches.size(), 64U);
    EXPECT_EQ(optimizeSummary(readOptimizeReport(m_options.capture.folder).value()), optimizeSummary(report));
}

TEST_F(Optimizing, RunUsesARewrittenKernelByItsRule)
{
    const Capture found = captureUnchanged(scene({"tiny", "256", "1001"}));
    const CapturedLaunch& tuned = launchOf(found, "scale_256_");
    ASSERT_EQ(ndtune({"rewrite", tuned.problemPath, "--with", "coarsen=4,1,1", "--table", m_options.table}).status, 0);
    Row row = readTable(m_options.table).rowsInEffect().at(0);
    row.rule = std::make_shared<const SizeRule>(
        SizeRule{launchKeyPattern(tuned.kernel, tuned.lws, tuned.key), {64, 1, 1}, {1024, 1, 1}});
    putRow(row);
    const Finished ran =
        ndtune({"run", launchOf(found, "scale_1001_").problemPath, "--table", m_options.table, "--json"});
    EXPECT_CONTAINS(ran.err, "by the rule of " + tuned.key);
    EXPECT_CONTAINS(ran.out, "\"from_table\":true");
    EXPECT_LACKS(ran.out, "[1001,1,1]");
}

TEST_F(Optimizing, AKernelThatUsesItsGroupKeepsTheProgramsSize)
{
    const Finished finished = optimizeCommand(scene({"black"}), {"--rewrite", "none", "--json"});
    EXPECT_EQ(finished.status, 0);
    EXPECT_CONTAINS(finished.err, "Out of reach: tile (100%): it depends on its work-group (get_");
    for (const char* part :
         {"\"searches\":0", "\"same_output\":true", "\"outcome\":\"out_of_reach\"", "\"device_time\""})
        EXPECT_CONTAINS(finished.out, part);
    EXPECT_EQ(readTable(m_options.table).size(), 0U);
}

TEST_F(Optimizing, ARowThatChangesACheckedFileIsFoundAndDropped)
{
    const std::string file = m_scratch.path("result.txt");
    const Words both{"sh", "-c", "$0 black $1 && $0 repeat 1", scene({})[0], file};
    capture(both);
    const Capture found = readCapture(m_scratch.path("capture"));
    putRow({.key = launchOf(found, "tile").key, .lws = {64, 1, 1}, .verified = true, .overridesProgram = true});
    putRow({.key = launchOf(found, "scale").key});
    const Finished finished = optimizeCommand(both, {"--check", file, "--kernel", "none", "--runs", "2"});
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_CONTAINS(finished.out, "result.txt: line 1 has '0' in place of '771'");
    EXPECT_EQ(readTable(m_options.table).rowsInEffect(), std::vector<Row>{{.key = launchOf(found, "scale").key}});
}

TEST_F(Optimizing, OtherArgumentsGetTheRowWithoutConstants)
{
    const Words same = scene({"decorated", "", ""});
    const CapturedLaunch launch = captureUnchanged(same).launches.at(0);
    ASSERT_EQ(ndtune({"rewrite", launch.problemPath, "--with", "constants=by", "--table", m_options.table}).status, 0);
    std::string key = launch.key;
    const SizeRule rule{launchKeyPattern(launch.kernel, launch.lws, key), launch.gws, launch.gws};
    putRow({.key = key.insert(key.find("_s99"), "_anyargs"),
            .lws = {32, 1, 1},
            .gws = launch.gws,
            .rule = std::make_shared<const SizeRule>(rule)});
    EXPECT_LACKS(apply(same).err, "by rule");
    const Words other = scene({"repeat", "1"});
    const Finished applied = apply(other);
    EXPECT_EQ(takeDriverLog(), "scale 256 32\n");
    EXPECT_EQ(applied.out, runAlone(other).out);
}

TEST_F(Optimizing, ASourceThatIncludesFilesIsAnalysedAndTuned)
{
    m_scratch.write("unused.h", "#define UNUSED 1\n");
    m_options.runs = 2;
    const ProgramCommand command{scene({"decorated", "#include \"unused.h\"\n", ""}), m_scratch.path(), m_environment};
    const OptimizeReport report = optimizeProgram(command, m_options, *this);
    EXPECT_EQ(report.searches, 1U) << report.comparison.lastOutput;
    EXPECT_NE(report.kernels.at(0).outcome, KernelOutcome::OutOfReach) << report.kernels[0].detail;
}

TEST_F(Optimizing, OnlyTheBinariesThatAreLaunchedAreBuiltAgain)
{
    const Words program{"cached", m_scratch.path("program.bin")};
    runAlone(scene(program));
    const auto launchWith = [&](const std::string& refused) {
        const LayerSettings settings{.record = LayerSettings::Record::Profile, .sourcePrograms = {refused}};
        return runWithLayer({scene(program), "", m_environment}, settings, {}).capture.launches.at(0);
    };
    launchWith("");
    EXPECT_TRUE(launchWith("s0123456789ab").fromBinary);

    m_options.runs = 2;
    m_options.capture.folder = m_scratch.path("kept");
    const OptimizeReport report = optimize(program);
    EXPECT_CONTAINS(readFile(report.kernels.at(0).problemPaths.at(0), 1 << 20), "\nsource = ");
}

TEST_F(Optimizing, ASourceThatIsBuiltInABinarysPlaceIsItsOrigin)
{
    const Words program{"kept", m_scratch.path("program.bin"), "-DCACHED"};
    runAlone(scene(program));
    capture(scene({"kept", m_scratch.path("other.bin")}));
    const Row row{.key = readCapture(m_scratch.path("capture")).launches.at(0).key,
                  .lws = {32, 1, 1},
                  .verified = true,
                  .overridesProgram = true};
    // Otherwise the layer would know the two equal binaries as one.
    std::filesystem::remove(m_scratch.path("cache/ndtune/programs/" + contentHash(m_scratch.read("program.bin"))));
    const auto launchedWithRow = [&] {
        putRow(row);
        takeDriverLog();
        apply(scene(program));
        std::filesystem::remove(m_options.table);
        return takeDriverLog();
    };
    EXPECT_EQ(launchedWithRow(), "scale 256 16\n");
    m_options.runs = 2;
    optimize(program);
    std::filesystem::remove(m_options.table);
    EXPECT_EQ(launchedWithRow(), "scale 256 32\n");
}

TEST_F(Optimizing, SaysWhyItCannotStartAndLeavesNothing)
{
    EXPECT_EQ(optimizeCommand(scene({"plain", "5"})).status, 5);
    EXPECT_EQ(optimizeCommand({"/no/such/program"}).status, 127);
    const Finished idle = optimizeCommand(scene({"idle"}));
    EXPECT_EQ(idle.status, 1);
    EXPECT_CONTAINS(idle.err, "no kernel was launched");
    EXPECT_EQ(optimizeCommand(scene({"plain"}), {"--check", m_scratch.path("unwritten")}).status, 2);
    EXPECT_EQ(optimizeCommand(scene({"plain"}), {"--rewrite", "magic"}).status, 2);
    EXPECT_CONTAINS(ndtune({"optimize", "--table", m_scratch.path("acl.csv"), "--", "true"}).err, "name a .json table");
    EXPECT_FALSE(hasWorkFolder() || std::filesystem::exists(m_options.table));
}

TEST_F(Optimizing, TuneTakesTheChosenLaunchesAndSumsThemUp)
{
    capture({"sh", "-c", "$0 bounds && $0 plain", scene({})[0]});
    const Words tune{"tune", m_scratch.path("capture"), "--max-launches", "4", "--timeout", "300"};
    const std::string top = ndtune(joined(tune, {"--top", "1"})).out;
    EXPECT_CONTAINS(top, "100%  spin");
    EXPECT_CONTAINS(top, " of 1 search found a gain. Total: ");
    const std::string chosen = ndtune(joined(tune, {"--kernel", "sc*"})).out;
    EXPECT_CONTAINS(chosen, " of 4 searches");
    EXPECT_LACKS(chosen, "spin");
    EXPECT_EQ(ndtune(joined(tune, {"--kernel", "blur"})).status, 2);
}

TEST_F(Optimizing, RunUsesTheRuleThatTuneSaved)
{
    m_scratch.write("twice.cl", "kernel void twice(global const int* in, global int* out) {\n"
                                "    out[get_global_id(0)] = 2 * in[get_global_id(0)]; }\n");
    const std::string problem = m_scratch.write("twice.toml", R"(
[sizes]
n = 1048576
[buffers]
in = { type = "int", count = "n", fill = "random" }
out = { type = "int", count = "n" }
[[stages]]
source = "twice.cl"
kernel = "twice"
global = ["n"]
default_local = [1]
args = ["in", "out"]
)");
    const Finished tuned = ndtune({"tune", problem, "--table", m_options.table, "--generalise", "--timeout", "300"});
    ASSERT_EQ(tuned.status, 0) << tuned.err;
    EXPECT_CONTAINS(readFile(m_options.table, 1 << 20), "\"twice_*_");
    const auto runAt = [&](const char* size) {
        return ndtune({"run", problem, "--table", m_options.table, "--set", size, "--json"}).out;
    };
    EXPECT_CONTAINS(runAt("n=2097152"), "\"from_table\":true");
    EXPECT_CONTAINS(runAt("n=1024"), "\"from_table\":false");

    // As release 0.1.0 could save on a device with non-uniform groups.
    Row uneven = readTable(m_options.table).rowsInEffect().at(0);
    uneven.lws = {48, 1, 1};
    uneven.rule.reset();
    putRow(uneven);
    const Finished ran = ndtune({"run", problem, "--table", m_options.table, "--json"});
    EXPECT_CONTAINS(ran.err, "is not used: {48,1,1} does not divide the global size");
    EXPECT_CONTAINS(ran.out, "\"from_table\":false");
    EXPECT_LACKS(ndtune({"tune", problem, "--table", m_options.table, "--max-configs", "2"}).out, "from the table");
}

} // namespace

} // namespace ndtune::test
