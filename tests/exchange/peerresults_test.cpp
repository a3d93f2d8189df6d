#include "engine/exchange/peerresults.h"

#include "engine/base/format.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

#include <algorithm>

namespace ndtune::test {
namespace {

const std::string cacheHeader = R"({"device_name": "Toy", "kernel_name": "scale", "problem_size": [64, 32],
"tune_params_keys": ["tile", "order"], "tune_params": {"tile": [1, 2, 4], "order": ["a,b", "c}"]},
"cache": {)";

std::string cacheEntry(int tile, const std::string& rest)
{
    return formatText("\n\"{0},c}}\": {{\"tile\": {0}, \"order\": \"c}}\", {1}}},", tile, rest);
}

JournalContent open(const std::string& content)
{
    const Scratch scratch;
    return readPeerResults(scratch.write("peer.json", content));
}

JournalledRun sample(const std::string& name)
{
    const auto path = sharedPath("samples/" + name + ".json");
    EXPECT_TRUE(isPeerResults(path)) << name;
    return readPeerResults(path).runs.at(0);
}

std::string statuses(const ndtune::Run& run)
{
    std::string text;
    for (const Trial& trial : run.trials())
        text += toString(trial.status) + " ";
    return text;
}

TEST(PeerResults, TakesAListOfObjectives)
{
    const auto warnings = [](const std::string& objectives) {
        return open("{\"objective\": " + objectives + "," + cacheHeader.substr(1) +
                    R"("1,a": {"tile": 1, "order": "a", "time": 2}}})")
            .warnings;
    };
    EXPECT_TRUE(warnings(R"(["time"])").empty());
    EXPECT_CONTAINS(warnings(R"(["time", "energy"])").at(0), "tuned for 'energy'");
}

TEST(PeerResults, T4SamplesAreInTheUnitOfTheMeasuredObjective)
{
    const auto content = open(R"({"schema_version": "1.0.0", "results": [
        {"configuration": {"tile": 1}, "invalidity": "compile", "times": {"compilation_time": 3000}},
        {"configuration": {"tile": 2}, "invalidity": "correct", "objectives": ["TotalDuration"], "times": {"runtimes": [96]},
         "measurements": [{"name": "Idle", "value": 7, "unit": "s"},
                          {"name": "TotalDuration", "value": 96, "unit": "Microseconds"}]}]})");
    EXPECT_DOUBLE_EQ(content.runs.at(0).run.trials().at(1).medianMs(), 0.096);
    EXPECT_DOUBLE_EQ(content.runs.at(0).run.overheads().buildMs, 3);
    EXPECT_TRUE(content.warnings.empty());
}

TEST(PeerResults, KnowsEveryWayThatKernelTunerMarksFailure)
{
    const auto content =
        open(cacheHeader + cacheEntry(1, R"("time": 1e20)") + cacheEntry(2, R"("time": "CompilationFailedConfig")") +
             cacheEntry(3, R"("__error__": "RuntimeFailedConfig")") + cacheEntry(4, R"("time": "InvalidConfig")") +
             cacheEntry(5, R"("time": NaN)") + cacheEntry(6, R"("time": 0.1, "GFLOP/s": "ErrorConfig")") +
             cacheEntry(7, R"("time": 2.0, "times": [1.0, 2.0, 3.0], "power": -Infinity)"));
    const auto& run = content.runs.at(0).run;
    EXPECT_EQ(statuses(run), "launch_error build_error launch_error launch_error launch_error ok ");
    EXPECT_EQ(run.info.exclusions.at(0).count, 1U);
    EXPECT_EQ(toString(run.result->best), "order=c} tile=7");
    EXPECT_EQ(run.trials().back().timesMs(), (std::vector{1.0, 2.0, 3.0}));
    EXPECT_EQ(run.info.key, "scale_64_32");
    EXPECT_EQ(run.info.space->axes().at(0).name, "tile");
}

TEST(PeerResults, ACacheCutAnywhereKeepsItsWholeEntries)
{
    std::string text = cacheHeader;
    std::vector<std::size_t> ends;
    for (int tile = 1; tile <= 3; ++tile) {
        text += cacheEntry(tile, R"("time": 1.5, "times": [1.25, 1.75], "note": "a \"}\" \\")");
        ends.push_back(text.size() - 1);
    }
    const Scratch scratch;
    for (std::size_t length = cacheHeader.size(); length <= text.size(); ++length) {
        const auto content = readPeerResults(scratch.write("cut.json", text.substr(0, length)));
        const auto whole = std::ranges::count_if(ends, [&](std::size_t end) { return end <= length; });
        ASSERT_EQ(std::ssize(content.runs.at(0).run.trials()), whole) << length;
        EXPECT_CONTAINS(content.warnings.back(), "not closed");
    }
    EXPECT_CONTAINS(open(text.substr(0, text.size() - 9)).warnings.at(0), "peer.json:6: dropped the last");
}

TEST(PeerResults, AnImpossibleTimeNeverWins)
{
    const auto content = open(R"({"kernel_family": "xdot_1", "precision": "32", "best_parameters": "WGS1=32",
        "results": [{"kernel": "Xdot", "time": 0, "parameters": {"WGS1": 32}},
                    {"kernel": "Xdot", "time": 1.2, "parameters": {"WGS1": 64}},
                    {"kernel": "Xdot", "time": 0.003, "parameters": {"WGS1": 128}}]})");
    const auto& run = content.runs.at(0).run;
    EXPECT_EQ(statuses(run), "launch_error ok ok ");
    EXPECT_EQ(toString(run.result->best), "WGS1=128");
    EXPECT_DOUBLE_EQ(run.result->speedup, 400);
    EXPECT_FALSE(run.trials().back().verified);
    EXPECT_CONTAINS(content.warnings.at(0), "impossible");
}

TEST(PeerResults, ConvertsUnitsAndStatuses)
{
    const auto ktt = open(R"({"Metadata": {"TimeUnit": "Nanoseconds"}, "Results": [
        {"KernelName": "k", "Status": "Ok", "Configuration": [{"Name": "A", "Value": 1}],
         "ComputationResults": [{"Duration": 1000}, {"Duration": 500}]},
        {"KernelName": "k", "Status": "ValidationFailed", "Configuration": [{"Name": "A", "Value": 2}]},
        {"KernelName": "k", "Status": "DeviceLimitsExceeded", "Configuration": [{"Name": "A", "Value": 3}]}]})");
    EXPECT_EQ(statuses(ktt.runs.at(0).run), "ok wrong launch_error ");
    EXPECT_DOUBLE_EQ(ktt.runs.at(0).run.result->bestMs, 0.0015);

    const auto t4 = open(R"({"metadata": {"timeunit": "seconds"}, "results": [
        {"configuration": {"A": 1}, "times": {"runtimes": [2]}, "invalidity": "correct"},
        {"configuration": {"A": 2}, "times": {}, "invalidity": "correct",
         "measurements": [{"name": "time", "value": 30, "unit": "us"}]},
        {"configuration": {"A": 3}, "times": {}, "invalidity": "timeout"},
        {"configuration": {"A": 4}, "times": {}, "invalidity": "constraints"}]})");
    EXPECT_EQ(statuses(t4.runs.at(0).run), "ok ok timeout ");
    EXPECT_DOUBLE_EQ(t4.runs.at(0).run.result->baselineMs, 2000);
    EXPECT_DOUBLE_EQ(t4.runs.at(0).run.result->bestMs, 0.03);
}

TEST(PeerResults, BadInputNamesItsLine)
{
    const auto message = [](const std::string& content) { return messageOf([&] { open(content); }); };
    EXPECT_CONTAINS(message(cacheHeader + "\n\"1\": {\"tile\": 1}}}"),
                    "peer.json:4: this entry lacks the parameter 'order'");
    EXPECT_CONTAINS(message(cacheHeader + cacheEntry(1, "\"time\": 1") + cacheEntry(2, "\"time\": x")),
                    "peer.json:5: not valid JSON");
    EXPECT_CONTAINS(message(cacheHeader + cacheEntry(1, "\"times\": [\"fast\"]")), "peer.json:4: unexpected content");
    EXPECT_CONTAINS(message(cacheHeader + cacheEntry(1, "\"a\": " + std::string(99, '[') + std::string(99, ']'))),
                    "deeper than the limit");
    EXPECT_CONTAINS(message("{\n\"schema_version\": \"2.0.0\", \"results\": []}"),
                    "peer.json:2: this NDTune reads version 1");
    EXPECT_CONTAINS(message(R"({"schema_version": "1.0.0", "results": [
        {"configuration": {"A": 1}, "invalidity": "compile"},
        {"configuration": {"B": 1}, "invalidity": "compile"}]})"),
                    "peer.json:3: this result lacks the parameter 'A'");
    EXPECT_CONTAINS(message("{\"rows\": []}"), "holds no results of CLBlast");
}

TEST(PeerResults, LeavesOtherFilesAlone)
{
    const Scratch scratch;
    for (const char* content : {"", "a;1;2;3\n", "[1]", R"({"results": [{"key": "k", "verdict": "faster"}]})"})
        EXPECT_FALSE(isPeerResults(scratch.write("other.json", content))) << content;
    EXPECT_FALSE(isPeerResults(scratch.path("absent")));
    EXPECT_FALSE(isPeerResults(scratch.path()));
    EXPECT_TRUE(isPeerResults(scratch.write("marked.txt", "\xef\xbb\xbf\r\n" + cacheHeader)));
}

TEST(PeerResults, OpensRealFiles)
{
    SKIP_WITHOUT_SHARED("samples");
    const auto clblast = sample("clblast_xdot_1_32").run;
    EXPECT_EQ(toString(clblast.result->best), "PRECISION=32 WGS1=128");
    EXPECT_EQ(clblast.info.key, "xdot_1_32_2097152");
    EXPECT_EQ(clblast.info.device.computeUnits, 2U);
    EXPECT_EQ(sample("kt_cache_closed").run.trials().size(), 15U);
    EXPECT_EQ(sample("kt_cache_energy").run.info.space->size(), 15U);
    EXPECT_DOUBLE_EQ(sample("ktt_native_results").run.result->bestMs, 0.053792);
    EXPECT_EQ(statuses(sample("t4_results_excerpt").run), "ok ok ok launch_error build_error ");

    const auto errors = sample("kt_cache_errors_excerpt");
    EXPECT_EQ(statuses(errors.run), "ok ok ok launch_error build_error ");
    EXPECT_EQ(errors.measurements.size(), errors.run.launches());
    EXPECT_EQ(errors.run.info.metric.unit, "GFLOP/s");
    EXPECT_NEAR(errors.run.info.metric.work, 4096.0 * 4096 * 15 * 15 * 2 / 1e9, 1e-6);
    EXPECT_EQ(statuses(sample("kt_cache_unterminated").run), "ok ");
}

} // namespace
} // namespace ndtune::test
