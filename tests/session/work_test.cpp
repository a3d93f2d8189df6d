// A check that could not fail gives no verdict, and real work always gives one.

#include "engine/base/text.h"
#include "tests/session/verdicts.h"

namespace ndtune::test {

INSTANTIATE_TEST_SUITE_P(Analyser, DeviceVerdicts, testing::Bool());

TEST_P(DeviceVerdicts, AKernelThatWritesNothingNamesItsLikelyArguments)
{
    const Json result = tune(fault("before.toml"), {"--set", "width=64", "--set", "height=64", "--max-configs", "3"});
    EXPECT_EQ(result.at("verdict"), "inconclusive");
    EXPECT_EQ(result.at("reason"), "no_work");
    for (const char* part : {"'dst'", "ni = 1", "nj = 1", "before.toml:20"})
        EXPECT_CONTAINS(adviceOf(result), part);
    EXPECT_FALSE(hasTable());
    EXPECT_EQ(result.at("checks_not_made").empty(), GetParam());

    const Json mended = tune(fault("after.toml"), {"--set", "width=64", "--set", "height=64", "--max-configs", "3"});
    EXPECT_EQ(reasonOf(mended), "conclusive");
    EXPECT_EQ(mended.at("reference"), "baseline");
}

TEST_P(DeviceVerdicts, ASliverIsNoWorkUnlessItIsDeclared)
{
    const std::string source = "kernel void k(global const float* a, global float* b, int n)"
                               "{ const int i = get_global_id(0); if (i < n) b[i] = a[i] + 1; }";
    const auto problem = [&](const char* more) {
        return write(source, randomFloats("a", 4096) + floats("b", 4096, more) + stageOf("4096", "'a', 'b', 16"));
    };
    const Json result = tune(problem(""));
    EXPECT_EQ(reasonOf(result), "no_work");
    EXPECT_CONTAINS(adviceOf(result), "only 16 of the 4096 values of 'b'");
    EXPECT_CONTAINS(adviceOf(result), "n = 16");
    EXPECT_EQ(reasonOf(tune(problem("sparse = true"))), "conclusive");
}

TEST_P(DeviceVerdicts, FewValuesThatComeFromTheWholeInputAreRealWork)
{
    for (const char* body : {"atomic_add(o, (int)(a[i] * 100));", "if (a[i] > 0.99f) o[i] = 1;"}) {
        const Json result = tune(
            write(std::string("kernel void k(global const float* a, global int* o) { const int i = get_global_id(0);") +
                      body + "}",
                  randomFloats("a", 4096) + intBuffer("o", 4096) + stageOf("4096", "'a', 'o'")));
        EXPECT_EQ(reasonOf(result), "conclusive") << body << adviceOf(result);
    }
}

TEST_P(DeviceVerdicts, OneColumnOfAPictureIsASliverAndAValueFromEachWholeRowIsNot)
{
    // With "if (i % 256 != 0) return" before a loop, Intel's runtime writes only the first row's value.
    const auto reasonWith = [&](const std::string& value) {
        const Json result = tune(write("kernel void k(global const float* a, global float* b) {"
                                       "const int i = 256 * get_global_id(0); if (get_global_id(0) >= 64) return;"
                                       "float v = a[i];" +
                                           value + "; b[i] = v; }",
                                       randomFloats("a", 16384) + floats("b", 16384) + stageOf("16384", "'a', 'b'")));
        return reasonOf(result);
    };
    EXPECT_EQ(reasonWith("v += a[i + 1] + a[i + 2]"), "no_work");
    EXPECT_EQ(reasonWith("for (int x = 1; x < 256; ++x) v += a[i + x]"), "conclusive");
    EXPECT_EQ(reasonWith("for (int x = 1; x < 256; ++x) v = fmin(v, a[i + x])"), "conclusive");
}

TEST_F(AnalysedVerdicts, BuffersThatAreAsSmallAsAWrongBoundAreNoWork)
{
    const auto tuned = [&](int length) {
        return tune(
            write("kernel void k(global const float* a, global int* sum, int n)"
                  "{ for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(sum, 9 * a[i] + 1); }",
                  randomFloats("a", length) + intBuffer("sum", 1) +
                      stageOf("4096", "'a', 'sum', " + std::to_string(length))));
    };
    const Json result = tuned(2);
    EXPECT_EQ(reasonOf(result), "no_work");
    EXPECT_CONTAINS(adviceOf(result), "4096 work-items reach only about 2 values of a");
    EXPECT_CONTAINS(adviceOf(result), "n = 2");
    EXPECT_EQ(reasonOf(tuned(4096)), "conclusive");
}

TEST_P(DeviceVerdicts, AConstantMadeFromDataShowsNoMistake)
{
    const auto tuned = [&](const char* bias) {
        return tune(
            write("kernel void k(global const float* a, global float* b, float bias)"
                  "{ b[get_global_id(0)] = clamp(a[get_global_id(0)] + bias, 0.0f, 1.0f); }",
                  randomFloats("a", 1024) + floats("b", 1024) + stageOf("1024", std::string("'a', 'b', ") + bias)));
    };
    EXPECT_CONTAINS(adviceOf(tuned("1")), "makes one constant");
    EXPECT_CONTAINS(adviceOf(tuned("-1")), "makes only what its output held before");
    EXPECT_EQ(reasonOf(tuned("0.95")), "conclusive");
}

TEST_P(DeviceVerdicts, AStageThatDoesNothingIsNotHiddenByTheOthers)
{
    const auto tuned = [&](const std::string& length) {
        return tune(write("kernel void k(global const float* a, global float* b, int n)"
                          "{ const int i = get_global_id(0); if (i < n) b[i] += a[i]; }",
                          randomFloats("a", 256) + floats("b", 256) + stageOf("256", "'a', 'b', 256") +
                              stageOf("256", "'a', 'b', " + length)),
                    {"--pipeline", "joint", "--max-configs", "3"});
    };
    const Json result = tuned("0");
    EXPECT_EQ(reasonOf(result), "no_work");
    EXPECT_CONTAINS(adviceOf(result), "The stage 'k_2'");
    EXPECT_CONTAINS(adviceOf(result), "n = 0");
    EXPECT_EQ(reasonOf(tuned("256")), "conclusive");
}

TEST_P(DeviceVerdicts, WritingWhatWasThereIsWorkAndASizeThatSkipsItCannotWin)
{
    const Json result = tune(write(R"(kernel void k(global int* o) {
        if (get_local_size(0) != 64) return;
        float x = get_global_id(0);
        for (int i = 0; i < 500; ++i) x = sin(x);
        o[get_global_id(0)] = x > 2;
    })",
                                   intBuffer("o", 256) + stageOf("256", "'o'") + "default_local = [64]"),
                             {"--max-configs", "4"});
    EXPECT_EQ(reasonOf(result), "conclusive") << adviceOf(result);
    EXPECT_EQ(result.at("best").at("lws"), Json({64, 1, 1}));
    EXPECT_CONTAINS(result.at("trials").dump(), "leaves 256 values of 'o' unwritten");
}

TEST_P(DeviceVerdicts, ZerosMadeFromZerosShowNoMistake)
{
    const Json result = tune(write("kernel void k(global const float* a, global float* b)"
                                   "{ b[get_global_id(0)] = 2 * a[get_global_id(0)]; }",
                                   floats("a", 256) + floats("b", 256) + stageOf("256", "'a', 'b'")));
    EXPECT_EQ(reasonOf(result), "no_work");
    EXPECT_CONTAINS(adviceOf(result), "only zeros from 'a'");
}

TEST_F(AnalysedVerdicts, AnEmptyMainLoopIsNoWork)
{
    const Json result = tune(write(R"(kernel void k(global const float* a, global float* b, int taps) {
        float sum = 1;
        for (int tap = 0; tap < taps; ++tap) sum += a[tap];
        b[get_global_id(0)] = sum;
    })",
                                   randomFloats("a", 256) + floats("b", 256) + stageOf("256", "'a', 'b', 0")));
    EXPECT_EQ(reasonOf(result), "no_work");
    EXPECT_CONTAINS(adviceOf(result), "never reads 'a'");
    EXPECT_CONTAINS(adviceOf(result), "taps = 0");
}

TEST_P(DeviceVerdicts, OutputThatIsNotFiniteIsInconclusiveAndAFewSuchValuesAreAWarning)
{
    const auto problem = [&](const char* scale) {
        return write("kernel void k(global const float* a, global float* b, int mode, float scale)"
                     "{ const int i = get_global_id(0); b[i] = a[i] / (i == mode ? 0 : scale); }",
                     randomFloats("a", 256) + floats("b", 256) + stageOf("256", std::string("'a', 'b', 3, ") + scale));
    };
    const Json result = tune(problem("0"));
    EXPECT_EQ(reasonOf(result), "not_finite");
    EXPECT_CONTAINS(adviceOf(result), "scale = 0");
    EXPECT_LACKS(adviceOf(result), "mode");
    EXPECT_FALSE(hasTable());
    EXPECT_EQ(reasonOf(tune(problem("2"))), "conclusive");
    EXPECT_CONTAINS(finished.err, "1 of the 256 values");
}

TEST_P(DeviceVerdicts, WithNoCheckedOutputNothingIsCompared)
{
    const Json result =
        tune(write("kernel void k(global float* a, global float* b) { b[get_global_id(0)] = a[get_global_id(0)]; }",
                   randomFloats("a", 256) + floats("b", 256, "check = false") + stageOf("256", "'a', 'b'")));
    EXPECT_EQ(reasonOf(result), "nothing_compared");
    EXPECT_CONTAINS(adviceOf(result), "check = false");
    EXPECT_FALSE(hasTable());
}

TEST_F(Verdicts, ABudgetThatAllowsNoCandidateSavesNoRow)
{
    EXPECT_EQ(reasonOf(tune(fault("inc.toml"), {"--max-launches", "1"})), "nothing_compared");
    EXPECT_FALSE(hasTable());
}

TEST_F(Verdicts, AVerdictThatAReleaseReachedWithoutTheseChecksIsNotReplayed)
{
    const std::vector<std::string> command{"tune",  fault("before.toml"), "--set",     "width=64",
                                           "--set", "height=64",          "--journal", scratch.path("j.jsonl")};
    ASSERT_EQ(runNdtune(command).status, 0);
    std::string released;
    for (const std::string text = scratch.read("j.jsonl"); const std::string_view line : splitLines(text)) {
        Json record = parseJson(line, "the journal");
        for (const char* added : {"reference", "reason", "advice", "arguments_hash"})
            record.erase(added);
        if (record.contains("verdict"))
            record["verdict"] = "no_gain";
        released += record.dump() + "\n";
    }
    scratch.write("j.jsonl", released);
    const Finished done = runNdtune(command);
    EXPECT_CONTAINS(done.err, "going on from");
    EXPECT_CONTAINS(done.out, "inconclusive: the kernel did no work");
    EXPECT_CONTAINS(runNdtune(command).err, "has this search complete");
}

TEST_F(Verdicts, TheReportAndTheJournalKeepTheReason)
{
    const std::vector<std::string> command{"tune",  fault("before.toml"), "--set",     "width=64",
                                           "--set", "height=64",          "--journal", scratch.path("j.jsonl")};
    for (int time = 0; time < 2; ++time) {
        const Finished done = runNdtune(command);
        EXPECT_EQ(done.status, 0);
        EXPECT_CONTAINS(done.out, "inconclusive: the kernel did no work");
        EXPECT_CONTAINS(done.out, "ni = 1");
        EXPECT_LACKS(done.out, "verified");
        EXPECT_EQ(done.err.find("has this search complete") != std::string::npos, time == 1);
    }
}

} // namespace ndtune::test
