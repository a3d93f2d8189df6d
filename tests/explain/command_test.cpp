#include "engine/base/json.h"
#include "tests/explain/explaining.h"
#include "tests/support/program.h"

#include <nlohmann/json.hpp>

namespace ndtune::test {

namespace {

class ExplainCommand : public testing::Test {
protected:
    /// The kernel's body begins on line 3.
    std::string problem(const std::string& body, const std::string& global, const std::string& more = "",
                        std::uint64_t count = 1 << 14)
    {
        scratch.write("k.cl", kernelWith(body));
        return scratch.write("k.toml", inAndOut(global, count) + more);
    }

    static Json firstKernel(std::vector<std::string> arguments, const std::vector<std::string>& environment = {})
    {
        arguments.insert(arguments.begin(), {"explain", "--json"});
        const Finished finished = runNdtune(arguments, environment);
        EXPECT_EQ(finished.status, 0) << finished.err;
        return parseJson(finished.out, "the output").at("kernels").at(0);
    }

    const std::string columnMajor = "out[i * 128 + j] = 2 * in[i * 128 + j];";
    Scratch scratch;
};

} // namespace

TEST_F(ExplainCommand, GivesTheAskedSizesOfAGenericGpuWhateverTheGlobalSize)
{
    const std::string path =
        problem("local float t[64];\nt[2 * l] = in[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = t[0];", "1073741824",
                "", 1 << 30);
    const Json kernel = firstKernel({path, "--lanes", "32", "--lws", "32", "--lws", "64,1,1"});
    EXPECT_EQ(kernel["kernel"], "k");
    EXPECT_EQ(kernel["depends_on_group"], true);
    ASSERT_EQ(kernel["sizes"].size(), 2U);
    const Json& size = kernel["sizes"][0];
    EXPECT_EQ(size["lws"], Json({32, 1, 1}));
    EXPECT_EQ(size["hazards"], Json::array());
    const auto fields = [&](std::size_t index, const char* figure) {
        const Json& access = size["accesses"].at(index);
        return dumpJson({access["buffer"], access["line"], access["kind"], access["space"], access.at(figure)});
    };
    EXPECT_EQ(fields(0, "sectors_per_request"), R"(["in",4,"load","global",4.0])");
    EXPECT_EQ(fields(1, "bank_ways"), R"(["t",4,"store","local",2.0])");
    EXPECT_EQ(kernel["sizes"][1]["hazards"].at(0)["kind"], "out_of_bounds");
    EXPECT_EQ(kernel["sizes"][1]["hazards"].at(0)["line"], 4);
}

TEST_F(ExplainCommand, TimesASizeBesideTheBaselineAndAgainstThePeaks)
{
    const Json kernel = firstKernel({problem(columnMajor, "128, 128"), "--lws", "8,16"});
    EXPECT_EQ(kernel["baseline"]["lws"], Json({0, 0, 0}));
    const Json& size = kernel["sizes"].at(0);
    EXPECT_EQ(size["bytes"], 8 * 128 * 128);
    EXPECT_EQ(size["flops"], 128 * 128);
    const double ms = size["figures"].at("time_ms");
    EXPECT_NEAR(size["figures"].at("gb_per_s").get<double>() * ms * 1e6 / (8 * 128 * 128), 1, 0.01);
    EXPECT_GT(kernel["model"].at("peaks")["gflop_per_s"], 0);

    const Finished text = runNdtune({"explain", problem("out[i + 20000] = 1;", "128")});
    EXPECT_CONTAINS(text.out, "hazard: k.cl:3: work-item");
    EXPECT_CONTAINS(text.out, "Not timed: its hazards could crash or hang the device");
    EXPECT_CONTAINS(text.out, "Groups a core");
}

TEST_F(ExplainCommand, FollowsAVerdictAndIsKeptInTheJournal)
{
    const std::string path = problem(columnMajor, "128, 128", "local = [128, 1]");
    const std::string journal = scratch.path("k.jsonl");
    const std::vector<std::string> noPeaks{"XDG_CACHE_HOME=" + scratch.path("cache")};
    EXPECT_CONTAINS(runNdtune({"tune", path, "--journal", journal}, noPeaks).out, "why: Line 3 ");
    EXPECT_CONTAINS(scratch.read("k.jsonl"), "\"sectors_per_request\"");
    const Json size = firstKernel({journal}, noPeaks)["sizes"].at(0);
    EXPECT_EQ(size["findings"].at(0)["rewrite"], "reorder=y,x,z");
    EXPECT_GT(size["figures"].at("time_ms"), 0);
}

TEST_F(ExplainCommand, TakesTheWinnerFromATable)
{
    const std::string path = problem(columnMajor, "128, 128");
    const std::string key = firstKernel({path, "--lanes", "32"})["key"];
    scratch.write("tuning.csv", key + ";4;16;1\n");
    const Json sizes = firstKernel({path, "--lanes", "32", "--table", scratch.path("tuning.csv")})["sizes"];
    ASSERT_EQ(sizes.size(), 2U);
    EXPECT_EQ(sizes[1]["role"], "winner");
    EXPECT_EQ(sizes[1]["lws"], Json({4, 16, 1}));
}

TEST_F(ExplainCommand, WithoutTheAnalyserGivesTheDevicesFiguresAndTheReason)
{
    const Json size = firstKernel({problem("out[i] = 3;", "4800"), "--lanes", "32", "--lws", "48"},
                                  {"NDTUNE_ANALYSER=" + scratch.path("none")})["sizes"][0];
    EXPECT_EQ(size["limitation"], "ndtune-analyser is not installed");
    EXPECT_EQ(size["figures"]["idle_lanes"], 25);
}

TEST_F(ExplainCommand, RefusesWhatCannotBeLaunched)
{
    const std::string path = problem(columnMajor, "128, 128");
    for (const auto& [lws, cause] : {std::pair("7,1", "cannot be launched"), std::pair("8,0,1", "--lws takes"),
                                     std::pair("99999999999", "--lws takes"), std::pair("wide", "--lws takes")}) {
        const Finished finished = runNdtune({"explain", path, "--lanes", "32", "--lws", lws});
        EXPECT_EQ(finished.status, 2);
        EXPECT_CONTAINS(finished.err, cause);
    }
}

} // namespace ndtune::test
