#include "tests/explain/explaining.h"

namespace ndtune::test {

namespace {

const char* const copy2d = "out[j * 1024 + i] = in[j * 1024 + i];";

std::string tiledTranspose(int rowLength)
{
    return formatText("local float tile[32][{}];\nint m = get_local_id(1);\ntile[m][l] = in[j * 1024 + i];\n"
                      "barrier(CLK_LOCAL_MEM_FENCE);\nout[(i - l + m) * 1024 + j - m + l] = tile[l][m];",
                      rowLength);
}

} // namespace

TEST(Sectors, OfACopyFollowTheGroupsShape)
{
    StageExplainer explainer(stageWith(copy2d, "1024, 1024", genericGpu(32)), {});
    EXPECT_EQ(explainer.dependsOnGroup(), false);
    for (const auto& [lws, sectors] : {std::pair(Size3{32, 1, 1}, 4.0), std::pair(Size3{8, 4, 1}, 4.0),
                                       std::pair(Size3{4, 8, 1}, 8.0), std::pair(Size3{1, 32, 1}, 32.0)}) {
        for (const Explanation& explanation : {explainer.explain(lws, 0, {}), explainer.estimate(lws)}) {
            const ExplainedAccess load = accessTo(explanation, "in", AccessKind::Load);
            EXPECT_NEAR(load.sectorsPerRequest, sectors, 1e-9);
            EXPECT_NEAR(load.usedShare, 4 / sectors, 1e-9);
            EXPECT_EQ(load.step, lws[0] > 1 ? 4 : 4096);
            ASSERT_EQ(load.warpOffsets.size(), 32U);
            EXPECT_EQ(load.warpOffsets[1] - load.warpOffsets[0], load.step);
        }
    }
}

TEST(Sectors, FollowTheLanesTheAlignmentAndTheWidth)
{
    const auto sectorsOf = [](const std::string& body, std::uint32_t lanes, AccessKind kind = AccessKind::Load) {
        return accessTo(explained(body, "65536", {128, 1, 1}, genericGpu(lanes)),
                        kind == AccessKind::Load ? "in" : "out", kind)
            .sectorsPerRequest;
    };
    EXPECT_NEAR(sectorsOf("out[i] = in[i];", 64), 8, 1e-9);
    EXPECT_NEAR(sectorsOf("out[i] = in[i + 1];", 32), 5, 1e-9);
    EXPECT_NEAR(sectorsOf("out[i] = in[2 * i];", 16), 4, 1e-9);
    EXPECT_NEAR(sectorsOf("out[i] = in[7];", 32), 1, 1e-9);
    // A vector that is built from scalars is still stored at once.
    EXPECT_NEAR(sectorsOf("((global float4*)out)[i] = (float4)(in[i], 1, i, 2);", 32, AccessKind::Store), 16, 1e-9);
}

TEST(Sectors, OfLanesThatSkipRoundsOfALoopAreNotMixed)
{
    const Explanation explanation = explained("float s = 0;\nfor (int n = 0; n < 2; ++n)\nif (i / 8 % 2 == n) s += "
                                              "in[n * 4096 + i];\nout[i] = s;",
                                              "4096", {64, 1, 1});
    EXPECT_NEAR(accessTo(explanation, "in", AccessKind::Load).sectorsPerRequest, 2, 1e-9);
}

TEST(Sectors, AreKnownBeyondALoopThatNoWholeWarpIsTracedThrough)
{
    const Explanation explanation =
        explained("float s = i;\nfor (int n = 0; n < 20000; ++n) s = s * s + 1;\nout[2 * i] = s;", "32", {32, 1, 1});
    EXPECT_CONTAINS(explanation.limitation, "run too long");
    EXPECT_EQ(accessTo(explanation, "out", AccessKind::Store).sectorsPerRequest, 8);
}

TEST(Banks, ConflictInATileUnlessItIsPadded)
{
    const Explanation plain = explained(tiledTranspose(32), "1024, 1024", {32, 32, 1});
    EXPECT_NEAR(accessTo(plain, "tile", AccessKind::Store).bankWays, 1, 1e-9);
    EXPECT_NEAR(accessTo(plain, "tile", AccessKind::Load).bankWays, 32, 1e-9);
    EXPECT_EQ(firstFinding(plain), "bank_conflict 7");
    EXPECT_CONTAINS(plain.findings[0].text, "32-way bank conflicts");
    const Explanation padded = explained(tiledTranspose(33), "1024, 1024", {32, 32, 1});
    EXPECT_NEAR(accessTo(padded, "tile", AccessKind::Load).bankWays, 1, 1e-9);
    EXPECT_EQ(firstFinding(padded), "memory_bound 1");
}

TEST(Reuse, CountsHowOftenAGroupLoadsEachByte)
{
    const Explanation explanation = explained("out[j * 1024 + i] = in[j];", "1024, 1024", {16, 4, 1});
    EXPECT_NEAR(accessTo(explanation, "in", AccessKind::Load).reuse, 16, 1e-9);
}

} // namespace ndtune::test
