// Sizes that go out of bounds, or race, never win.

#include "tests/session/verdicts.h"

namespace ndtune::test {

namespace {

/// Slow up to 16 work-items, and past its local array above that, though its output is right at every size.
const std::string overrunsItsTile = R"(kernel void k(global int* o) {
    local volatile int tile[16];
    const int i = get_global_id(0);
    const int stale = tile[get_local_id(0)];
    float x = i;
    for (int k = 0; k < (get_local_size(0) > 16 ? 0 : 200); ++k) x = sin(x);
    o[i] = i + 1 + (x < -2 ? stale : 0);
})";

} // namespace

TEST_F(AnalysedVerdicts, ASizePastALocalArrayNeverWinsThoughItsOutputMatches)
{
    const Json result =
        tune(write(overrunsItsTile, intBuffer("o", 128) + stageOf("128", "'o'") + "default_local = [16]"),
             {"--mode", "full"});
    EXPECT_EQ(reasonOf(result), "conclusive") << adviceOf(result);
    EXPECT_LE(result.at("best").at("lws").at(0), 16);
    EXPECT_EQ(trialsThatAre(result, "hazard"), 3);
    EXPECT_CONTAINS(result.at("trials").dump(), "k.cl:4");
}

TEST_F(AnalysedVerdicts, ASizeThatLivesOnWhatAnotherLeftInLocalMemoryNeverWins)
{
    const Json result = tune(write(R"(kernel void k(global int* o) {
        local int squares[32];
        const int me = get_local_id(0), i = get_global_id(0);
        if (me < 32) squares[me] = me * me;
        barrier(CLK_LOCAL_MEM_FENCE);
        float x = i;
        for (int k = 0; k < (get_local_size(0) < 32 ? 0 : 200); ++k) x = sin(x);
        o[i] = squares[i % 32] + (x < -2);
    })",
                                   intBuffer("o", 64) + stageOf("64", "'o'") + "default_local = [32]"),
                             {"--mode", "full"});
    EXPECT_GE(result.at("best").at("lws").at(0), 32);
    EXPECT_EQ(reasonOf(result), "conclusive") << adviceOf(result);
}

TEST_F(AnalysedVerdicts, ADriversChoiceThatMayOverrunGivesWay)
{
    const Json result = tune(write(overrunsItsTile, intBuffer("o", 128) + stageOf("128", "'o'")));
    EXPECT_EQ(result.at("baseline").at("lws"), Json({16, 1, 1}));
    EXPECT_LE(result.at("best").at("lws").at(0), 16);
    EXPECT_CONTAINS(finished.err, "takes the place of the driver's choice");
}

TEST_F(AnalysedVerdicts, ARowWithAHazardIsNoBaseline)
{
    const std::string target =
        write(overrunsItsTile, intBuffer("o", 128) + stageOf("128", "'o'") + "default_local = [16]");
    table = scratch.write("t.csv", tune(target, {"--max-launches", "1"}).at("key").get<std::string>() + ";64;1;1\n");
    EXPECT_LE(tune(target).at("best").at("lws").at(0), 16);
    EXPECT_CONTAINS(finished.err, "the table's row {64,1,1} has a hazard");
}

TEST_F(AnalysedVerdicts, EveryPaddedSizeThatReadsPastTheEndIsFlagged)
{
    const Json result = tune(fault("rd.toml"), {"--max-configs", "8"});
    for (const Json& trial : result.at("trials")) {
        const int size = trial.at("lws").at(0);
        EXPECT_EQ(trial.at("status"), size != 0 && 1000 % size != 0 ? "hazard" : "ok") << size;
    }
    EXPECT_GT(trialsThatAre(result, "hazard"), 0);
}

TEST_F(AnalysedVerdicts, ABaselineThatReadsOutOfBoundsIsNoReference)
{
    const Json result = tune(write("kernel void k(global const float* a, global float* b)\n"
                                   "{ b[get_global_id(0)] = a[get_global_id(0) + 1]; }",
                                   randomFloats("a", 256) + floats("b", 256) + stageOf("256", "'a', 'b'")));
    EXPECT_EQ(reasonOf(result), "nothing_compared");
    EXPECT_CONTAINS(adviceOf(result), "k.cl:2");
    EXPECT_FALSE(hasTable());
}

TEST_F(AnalysedVerdicts, ABaselineThatFailsIsGivenItsLine)
{
    const Finished done = runNdtune({"tune", write("kernel void k(global int* o)\n{ o[get_global_id(0) + 1] = 1; }",
                                                   intBuffer("o", 64) + stageOf("64", "'o'") + "local = [8]")});
    EXPECT_EQ(done.status, 1);
    EXPECT_CONTAINS(done.err, "The likely cause: k.cl:2: work-item {63,0,0} writes out of bounds");
}

TEST_F(Verdicts, AGuardThatIsCopiedOrCombinedWithAnotherIsSeen)
{
    for (const std::string value : {"src[i]", "fmax(src[i], dst[i])", "src[i] + dst[i]"}) {
        const std::string target = write(
            "kernel void k(global const float* src, global float* dst) { const int i = get_global_id(0); dst[i] = " +
                value + "; }",
            randomFloats("src", 97) + randomFloats("dst", 97) + stageOf("97", "'src', 'dst'") +
                "pad = true\nlocal = [32]");
        EXPECT_CONTAINS(runNdtune({"tune", target}).err, "outside 'dst'") << value;
    }
}

TEST_F(Verdicts, WhereEveryPaddedSizeFailsThePaddingIsBlamed)
{
    const Json result = tune(write("kernel void k(global int* o) { o[get_global_id(0)] = 1; }",
                                   intBuffer("o", 97) + stageOf("97", "'o'") + "pad = true"),
                             {"--mode", "rapid"});
    EXPECT_EQ(reasonOf(result), "nothing_compared");
    EXPECT_CONTAINS(adviceOf(result), "take pad = true out");
}

TEST_F(Verdicts, AnOverrunNamesTheBufferThatWasWritten)
{
    // The second write lands in the front guard of the input, as the end of a long overrun may.
    const Finished done =
        runNdtune({"tune", write("kernel void k(global float* a, global float* b) { b[64] = 1; a[-1024] = 1; }",
                                 randomFloats("a", 64) + floats("b", 64) + stageOf("1", "'a', 'b'") + "local = [1]")});
    EXPECT_EQ(done.status, 1);
    EXPECT_CONTAINS(done.err, "outside 'b', from byte 1 past its end");
}

TEST_F(Verdicts, ABaselineThatCannotRunGivesWay)
{
    const Json result =
        tune(write("kernel void k(global int* o) {"
                   "o[get_global_id(0) + (get_local_size(0) == 128 ? 1UL << 40 : 0)] = get_global_id(0); }",
                   intBuffer("o", 128) + stageOf("128", "'o'") + "default_local = [128]"));
    EXPECT_EQ(reasonOf(result), "conclusive") << adviceOf(result);
    EXPECT_NE(result.at("baseline").at("lws").at(0), 128);
}

} // namespace ndtune::test
