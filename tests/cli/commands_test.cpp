#include "engine/base/installation.h"
#include "engine/base/json.h"
#include "engine/search/journal.h"
#include "tests/support/paths.h"
#include "tests/support/program.h"
#include "tests/support/tuning.h"
#include "tests/support/waiting.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>

namespace ndtune::test {

namespace {

Json jsonOf(const Finished& done)
{
    EXPECT_EQ(done.status, 0) << done.err;
    return parseJson(done.out, "the output");
}

std::string hazard(const std::string& name)
{
    return sourcePath("tests/opencl/hazards/" + name + ".toml");
}

} // namespace

TEST(Commands, ListDevicesAndKernels)
{
    EXPECT_GT(jsonOf(runNdtune({"devices", "--json"})).at("devices").at(0).at("compute_units"), 0);
    EXPECT_CONTAINS(dumpJson(jsonOf(runNdtune({"kernels", "--json"})).at("kernels")), "{\"id\":\"sobel3x3\"");
    EXPECT_CONTAINS(runNdtune({"kernels", "blur"}).out, "takes a picture");
}

TEST(Commands, WithoutADeviceSayWhatToInstall)
{
    const Scratch empty;
    for (const std::vector<std::string>& arguments : {std::vector<std::string>{"devices"}, {"tune", "sobel3x3"}}) {
        const Finished done = runNdtune(arguments, {"OCL_ICD_VENDORS=" + empty.path()});
        EXPECT_EQ(done.status, 1);
        EXPECT_CONTAINS(done.err, "pocl-opencl-icd");
    }
}

TEST(Commands, TunePrintsItsJsonWhateverTheKernelPrints)
{
    const Finished done = runNdtune({"tune", hazard("prints"), "--mode", "rapid", "--max-launches", "9", "--json"});
    const Json result = jsonOf(done).at("results").at(0);
    EXPECT_EQ(result.at("kernel"), "prints");
    EXPECT_EQ(result.at("best").at("gws"), Json({256, 1, 1}));
    EXPECT_EQ(result.at("trials").at(0).at("lws"), Json({0, 0, 0}));
    EXPECT_EQ(result.at("trials").at(1).at("status"), "ok");
    EXPECT_EQ(result.at("speedup_ci").size(), 2U);
    EXPECT_CONTAINS(done.err, "global size {256,1,1}");

    // The kernel prints once for each launch, so none goes uncounted.
    std::size_t printed = 0;
    for (auto at = done.err.find("hello"); at != std::string::npos; at = done.err.find("hello", at + 1))
        ++printed;
    EXPECT_EQ(result.at("launches"), printed);
}

TEST(Commands, ATunedRowIsWhatRunLaunches)
{
    const Scratch scratch;
    const std::vector<std::string> shared{"blur",   "--set", "height=32", "--table", scratch.path("t.csv"),
                                          "--json", "--set"};
    const auto call = [&](std::vector<std::string> words, const std::string& widths) {
        words.insert(words.end(), shared.begin(), shared.end());
        words.push_back(widths);
        return jsonOf(runNdtune(words));
    };
    // A search that was too noisy saves no row, and the same command then repeats only that search.
    const auto isNoisy = [](const Json& result) { return result.value("reason", Json()) == "too_noisy"; };
    Json results;
    for (int attempt = 0; attempt == 0 || (attempt < 20 && std::ranges::any_of(results, isNoisy)); ++attempt)
        results = call({"tune", "--max-launches", "30"}, "width=64,128").at("results");
    ASSERT_EQ(results.size(), 4U);
    const Json launches = call({"run", "--output", "dst=" + scratch.path("out.png")}, "width=128").at("launches");
    for (std::size_t stage = 0; stage < 2; ++stage) {
        EXPECT_EQ(launches.at(stage).at("key"), results.at(2 + stage).at("key"));
        EXPECT_EQ(launches.at(stage).at("lws"), results.at(2 + stage).at("best").at("lws"));
    }
    EXPECT_EQ(call({"tune"}, "width=64").at("results").at(0).at("verdict"), "from_table");
    EXPECT_CONTAINS(runNdtune({"run", "blur", "--input", "src=" + scratch.path("out.png")}).out, "_128_32_");
}

TEST(Commands, NewWritesAProblemThatRunsAndOverwritesNothing)
{
    const Scratch scratch;
    const std::string source = scratch.write("k.cl", "kernel void twice(global const float* src, global float* dst) { "
                                                     "dst[get_global_id(0)] = 2 * src[get_global_id(0)]; }");
    EXPECT_EQ(runNdtune({"new", source}).status, 0);
    EXPECT_EQ(jsonOf(runNdtune({"run", scratch.path("twice.toml"), "--json"})).at("launches").size(), 1U);
    EXPECT_CONTAINS(runNdtune({"new", source}).err, "exists already");
}

TEST(Commands, BadUsageAndBadInputExitWith2)
{
    const std::vector<std::vector<std::string>> cases{{},
                                                      {"tune"},
                                                      {"tune", "nothing"},
                                                      {"tune", "no/such.toml"},
                                                      {"tune", "blur", "--mode", "quick"},
                                                      {"tune", "blur", "--set", "width"},
                                                      {"tune", "blur", "--set", "width=wide"},
                                                      {"tune", "blur", "--device", "no such"},
                                                      {"tune", "blur", "--runner", "'open"},
                                                      {"run", "blur", "--output", "nothing=x.png"},
                                                      {"run", "blur", "--input", "src=no.png"},
                                                      {"run", "blur", "--table", "no.csv"}};
    for (const auto& arguments : cases) {
        const Finished done = runNdtune(arguments);
        EXPECT_EQ(done.status, 2) << done.err;
        EXPECT_NE(done.err, "");
    }
    for (const char* option : {"--max-launches", "--max-configs", "--max-seconds", "--timeout"}) {
        for (const char* value : {"0", "-1", "0.005", "abc"})
            EXPECT_EQ(runNdtune({"tune", "blur", option, value}).status, 2) << option << value;
    }
}

TEST(Commands, FailedWorkExitsWith1)
{
    const Scratch scratch;
    const auto fails = [](const std::vector<std::string>& arguments, const std::string& cause) {
        const Finished done = runNdtune(arguments);
        EXPECT_EQ(done.status, 1);
        EXPECT_CONTAINS(done.err, cause);
    };
    scratch.write("k.cl", "kernel void k(global int* o)\n{\n    oops;\n}");
    const std::string problem = scratch.write("p.toml", intBuffer("o", 4) + stageOf("4", "'o'"));
    fails({"tune", problem}, "k.cl:3:");
    fails({"run", problem}, "k.cl:3:");
    fails({"tune", scratch.write("big.toml", "[buffers.o]\ntype = 'int'\ncount = '1 << 45'\n" + stageOf("4", "'o'"))},
          "'o' is too large");
    fails({"tune", hazard("accumulate"), "--table", scratch.path("no/t.csv")}, "cannot save");
}

TEST(Commands, CtrlCKeepsEveryFinishedTrial)
{
    const Scratch scratch;
    const std::string journal = scratch.write("j.jsonl", "");
    Program tuner({installedPath("bin/ndtune"), "tune", hazard("hang"), "--mode", "normal", "--timeout", "100000",
                   "--journal", journal});
    ASSERT_TRUE(eventually([&] {
        return scratch.read("j.jsonl").size() > 200 && !readJournal(journal).runs.empty() &&
               readJournal(journal).runs[0].run.trials().size() >= 2;
    }));
    ::kill(tuner.pid(), SIGINT);
    EXPECT_EQ(tuner.wait().status, 130);

    const std::size_t kept = readJournal(journal).runs.at(0).measurements.size();
    const Finished resumed =
        runNdtune({"tune", hazard("hang"), "--mode", "normal", "--timeout", "3", "--journal", journal, "--json"});
    EXPECT_EQ(jsonOf(resumed).at("results").at(0).at("trials").size(), 7U);
    EXPECT_CONTAINS(resumed.err, "going on from " + std::to_string(kept) + " launches");
}

TEST(Commands, UsageErrorsSayWhatWouldWork)
{
    const Finished unknown = runNdtune({"table", "list", "a.csv"});
    EXPECT_EQ(unknown.status, 2);
    EXPECT_CONTAINS(unknown.err, "'list' is not a command; the commands are show, check");
    EXPECT_CONTAINS(runNdtune({"tune"}).err, "ndtune tune --help");
    EXPECT_CONTAINS(runNdtune({"tune", "missing", "--table", ""}).err, "--table has an empty name");
    EXPECT_CONTAINS(runNdtune({"kernels", "blur", "--set", "width=640"}).out, "_640_1080_");
}

TEST(Commands, ASaveToStandardOutputIsAllThatGoesThere)
{
    const Scratch scratch;
    const Finished done =
        runNdtune({"table", "convert", scratch.write("a.csv", "k,4,2,1\n"), "--to", "acl", "--out", "/dev/stdout"});
    EXPECT_EQ(done.out, "k;4;2;1\n");
    EXPECT_CONTAINS(done.err, "Saved 1 row");
}

TEST(Commands, ABufferGoesToEachFileThatIsNamed)
{
    const Scratch scratch;
    scratch.write("k.cl", "typedef struct { int a; char b; } S;\n"
                          "kernel void k(global S* out, S in) { out[get_global_id(0)].a = 'x' + in.a; }");
    ASSERT_EQ(runNdtune({"new", scratch.path("k.cl")}).status, 0);
    const Finished done = runNdtune({"run", scratch.path("k.toml"), "--set", "n=2", "--output",
                                     "out=" + scratch.path("a.raw"), "--output", "out=" + scratch.path("b.raw")});
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_EQ(scratch.read("a.raw"), std::string("x\0\0\0\0\0\0\0x\0\0\0\0\0\0\0", 16));
    EXPECT_EQ(scratch.read("b.raw"), scratch.read("a.raw"));
}

TEST(Commands, AJsonObjectThatWouldTakeMinutesIsRefused)
{
    std::string line = "{";
    for (int member = 0; member <= 10'000; ++member)
        line += "\"m" + std::to_string(member) + "\":1,";
    const Scratch scratch;
    const auto journal =
        scratch.write("j.jsonl", "{\"format\":\"ndtune-journal\",\"version\":1}\n" + line + "\"z\":1}\n");
    EXPECT_CONTAINS(runNdtune({"export", journal, "--to", "csv", "--out", scratch.path("a.csv")}).err,
                    "j.jsonl:2: dropped this line: a JSON object has more than the limit of 10000 members");
}

} // namespace ndtune::test
