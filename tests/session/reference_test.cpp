// Which output counts as right, and how it is compared.

#include "engine/base/files.h"
#include "tests/session/verdicts.h"

namespace ndtune::test {

namespace {

std::string faultSource(const std::string& name)
{
    return readFile(sourcePath("tests/session/faults/" + name), 1 << 16);
}

const std::string sumsArguments = "'src', 'partial', { local_bytes = '4 * lws_x' }";

} // namespace

TEST_P(DeviceVerdicts, TheDriversChoiceIsNoReferenceForAKernelThatAssumesItsGroup)
{
    const std::string problem =
        randomFloats("src", 4096) + floats("dst", 4096) + stageOf("64, 64", "'src', 'dst', 64, 64", "mirror");
    const std::string target = write(faultSource("mirror.cl"), problem);
    const std::string row = tune(target, {"--max-launches", "1"}).at("key").get<std::string>() + ";8;8;1\n";
    table = scratch.write("t.csv", row);
    const Json result = tune(target);
    EXPECT_EQ(reasonOf(result), "sizes_disagree");
    EXPECT_CONTAINS(adviceOf(result), "default_local");
    EXPECT_EQ(adviceOf(result).find("suggests [8, 8]") != std::string::npos, GetParam());
    EXPECT_EQ(scratch.read("t.csv"), row);

    const Json named = tune(write(faultSource("mirror.cl"), problem + "default_local = [8, 8]"));
    EXPECT_EQ(reasonOf(named), "conclusive") << adviceOf(named);
    EXPECT_EQ(named.at("best").at("lws"), Json({8, 8, 1}));
}

TEST_P(DeviceVerdicts, AFormulaSaysWhichSizeIsRight)
{
    const Json result = tune(
        write("kernel void k(global int* o) { o[get_global_id(0)] = get_local_size(0) == 2 ? 7 : get_global_id(0); }",
              intBuffer("o", 64) + "formula = 'i'\n" + stageOf("64", "'o'")),
        {"--mode", "normal"});
    EXPECT_EQ(reasonOf(result), "conclusive");
    EXPECT_EQ(result.at("reference"), "formula");
    EXPECT_EQ(trialsThatAre(result, "wrong"), 1);
}

TEST_P(DeviceVerdicts, PartialResultsGetAdviceThatWorks)
{
    const auto problem = [&](const std::string& partial, const std::string& rest) {
        return write(faultSource("sums.cl") + R"(kernel void total(global const float* partial, global float* sum) {
            for (int i = 0; i < 1024; ++i) sum[0] += partial[i];
        })",
                     "[parameters]\nWG = [64, 128]\n" + randomFloats("src", 1024) + floats("partial", 1024, partial) +
                         floats("sum", 1) + stageOf("1024", sumsArguments, "sums") + rest);
    };
    const std::vector<std::string> sizesAlone{"--set", "WG=64", "--max-configs", "5"};
    const Json free = tune(problem("", ""), sizesAlone);
    EXPECT_EQ(reasonOf(free), "sizes_disagree");
    EXPECT_CONTAINS(adviceOf(free), "reduce = \"sum\"");
    const Json tied = tune(problem("", "local = ['WG']"));
    EXPECT_EQ(reasonOf(tied), "nothing_compared");
    EXPECT_CONTAINS(adviceOf(tied), "check = false, and add the second stage");
    EXPECT_FALSE(hasTable());

    const std::string second = stageOf("1", "'partial', 'sum'", "total") + "tune = false";
    for (const auto& [partial, rest] :
         {std::pair<std::string, std::string>{"reduce = 'sum'", ""}, {"check = false", second}}) {
        const Json result = tune(problem(partial, rest), sizesAlone);
        EXPECT_EQ(reasonOf(result), "conclusive") << adviceOf(result);
        EXPECT_EQ(trialsThatAre(result, "ok"), 5) << result.at("trials");
    }
}

TEST_F(Verdicts, ASumOfPartialResultsStillShowsAMistake)
{
    const Json result =
        tune(write(R"(kernel void k(global const int* a, global int* bins) {
        const int i = get_global_id(0);
        atomic_inc(bins + 2 * get_group_id(0) + (get_local_size(0) == 4 && i == 9 ? 1 - a[i] % 2 : a[i] % 2));
    })",
                   intBuffer("a", 64) + "fill = 'random'\n" + intBuffer("bins", 128) + "reduce = 'sum'\nrecord = 2\n" +
                       stageOf("64", "'a', 'bins'") + "default_local = [16]"),
             {"--mode", "normal"});
    EXPECT_EQ(trialsThatAre(result, "wrong"), 1);
    EXPECT_CONTAINS(result.at("trials").dump(), "2 of 2 values of the sum of 'bins' differ");
}

TEST_F(Verdicts, ATypeThatFollowsAParameterIsComparedByValue)
{
    EXPECT_EQ(trialsThatAre(tune(fault("prec.toml")), "ok"), 2);
    const Json result =
        tune(write("kernel void k(global T* o) { o[get_global_id(0)] = get_global_id(0) + (T)0.5f; }",
                   "[parameters]\nT = ['float', 'double', 'int']\n[buffers.o]\ntype = '{T}'\ncount = 8\n" +
                       stageOf("8", "'o'") + "local = [8]"));
    EXPECT_EQ(trialsThatAre(result, "ok"), 2);
    EXPECT_CONTAINS(result.at("trials").dump(), "value 0 is 0, not 0.5");
}

TEST_F(Verdicts, TheFourthLaneOfAVectorOfThreeIsNotCompared)
{
    // The buffer's own type, or the kernel's where the buffer is described as bytes, as in a capture.
    for (const char* buffer : {"type = 'float3'\ncount = 16\n", "type = 'uchar'\ncount = 256\n"}) {
        const Json result =
            tune(write(R"(kernel void k(global float3* o) {
            const int n = get_local_size(0);
            ((global float4*)o)[get_global_id(0)] = (float4)(1, 2, n == 4 ? 9 : 3, n);
        })",
                       std::string("[buffers.o]\n") + buffer + stageOf("16", "'o'") + "default_local = [16]"),
                 {"--mode", "normal"});
        EXPECT_EQ(trialsThatAre(result, "wrong"), 1) << buffer;
        EXPECT_GE(trialsThatAre(result, "ok"), 3) << buffer;
    }
}

TEST_F(AnalysedVerdicts, ThePaddingOfAStructureIsNotCompared)
{
    const Json result =
        tune(write(R"(typedef struct { char tag; int value; } Item;
    void spoil(global Item* item, int n) { ((global char*)item)[2] = n; }
    kernel void k(global Item* o) {
        const int i = get_global_id(0), n = get_local_size(0);
        o[i].tag = n == 4 ? 2 : 1;
        o[i].value = i;
        spoil(o + i, n);
    })",
                   "[buffers.o]\ntype = 'uchar'\ncount = 128\n" + stageOf("16", "'o'") + "default_local = [16]"),
             {"--mode", "normal"});
    EXPECT_EQ(trialsThatAre(result, "wrong"), 1);
}

TEST_F(Verdicts, AParametersValueMayHaveBlanksButNoQuotes)
{
    EXPECT_EQ(trialsThatAre(tune(fault("defs.toml")), "ok"), 3);
    const Finished refused =
        runNdtune({"tune", write("kernel void k(global int* o) { o[0] = C; }",
                                 "[parameters]\nC = ['1', \"'a'\"]\n" + intBuffer("o", 1) + stageOf("1", "'o'"))});
    EXPECT_EQ(refused.status, 2);
    EXPECT_CONTAINS(refused.err, "p.toml:2: the value");
}

} // namespace ndtune::test
