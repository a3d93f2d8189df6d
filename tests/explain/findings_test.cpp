#include "tests/explain/explaining.h"

namespace ndtune::test {

namespace {

const char* const copy1d = "out[i] = in[i];";

/// It copies 1,000 GB/s and computes 10,000 GFLOP/s.
DeviceModel measuredGpu()
{
    return deviceModel(h100(), {}, DevicePeaks{{{1e9, 1.005}}, 10'000, 5'000, 0.005, 6e-7});
}

} // namespace

TEST(Findings, OfACopyBlameNothing)
{
    for (const std::uint64_t size : {32U, 256U}) {
        const Explanation explanation = explained(copy1d, "1048576", {size, 1, 1});
        EXPECT_EQ(firstFinding(explanation), "memory_bound 1");
        EXPECT_EQ(explanation.findings.size(), 1U);
    }
}

TEST(Findings, AdviseSwappingTheIdsOfAColumnMajorKernel)
{
    const std::string body = "int at = i * 512 + j;\nout[at] = in[at] + in[at + 1] + in[at + 512];";
    for (const Size3& lws : {Size3{256, 1, 1}, Size3{8, 32, 1}}) {
        const KernelFinding first = explained(body, "1024, 512", lws).findings.at(0);
        EXPECT_EQ(first.kind, FindingKind::StridedAccess);
        EXPECT_CONTAINS(first.text, "Line 4 ");
        EXPECT_CONTAINS(first.text, "a stride of 2 KiB");
        EXPECT_EQ(first.rewrite, "reorder=y,x,z");
    }
}

TEST(Findings, TellATranspositionFromANarrowGroupAndAStride)
{
    const KernelFinding transposed =
        explained("float v = in[j * 1024 + i];\nout[i * 1024 + j] = v;", "1024, 1024", {256, 1, 1}).findings.at(0);
    EXPECT_CONTAINS(transposed.text, "Line 4 writes 'out'");
    EXPECT_CONTAINS(transposed.text, "a group that spans both");
    EXPECT_EQ(transposed.rewrite, "");
    EXPECT_GE(transposed.lws.value()[1], 8U);
    EXPECT_CONTAINS(explained("out[j * 1024 + i] = in[j * 1024 + i];", "1024, 1024", {2, 64, 1}).findings.at(0).text,
                    "wider along x");
    EXPECT_CONTAINS(
        explained("for (int n = 0; n < 4; ++n) out[4 * i + n] = in[i];", "65536", {64, 1, 1}).findings.at(0).text,
        "with vstore4");
    EXPECT_EQ(firstFinding(explained("float v = in[2 * i];\nout[i] = v;", "65536", {64, 1, 1})), "strided_access 3");
}

TEST(Findings, NameTheBranchThatDiverges)
{
    const auto bodyWith = [](const std::string& condition) {
        return "float v = in[i];\nif (" + condition +
               ")\nfor (int n = 0; n < 16; ++n) v = sin(v);\nelse\nfor (int n = 0; n < 16; ++n) v = cos(v);\nout[i] = "
               "v;";
    };
    const Explanation odd = explained(bodyWith("i % 2"), "65536", {64, 1, 1});
    EXPECT_EQ(firstFinding(odd), "divergence 4");
    EXPECT_NEAR(odd.divergence, 0.5, 0.02);
    const Explanation byWarps = explained(bodyWith("i / 32 % 2"), "65536", {64, 1, 1});
    EXPECT_EQ(firstFinding(byWarps), "compute_bound 1");
    EXPECT_EQ(byWarps.divergence, 0);
}

TEST(Findings, NameAPrivateArrayOnlyIfItCannotStayInRegisters)
{
    const auto bodyWith = [](int length, const std::string& index) {
        return formatText("float a[{0}];\nfor (int n = 0; n < {0}; ++n) a[n] = in[i] + n;\nout[i] = a[{1}];", length,
                          index);
    };
    EXPECT_EQ(firstFinding(explained(bodyWith(32, "i % 32"), "4096", {64, 1, 1})), "private_array 5");
    EXPECT_EQ(firstFinding(explained(bodyWith(512, "3"), "256", {64, 1, 1})), "private_array 4");
    EXPECT_NE(explained(bodyWith(32, "3"), "4096", {64, 1, 1}).findings.at(0).kind, FindingKind::PrivateArray);
}

TEST(Findings, NameSmallWasteWhereThereIsNoOtherAndSayThatItIsSmall)
{
    const Explanation explanation = explained(
        "local float t[128];\nt[2 * l] = in[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = t[0];", "4096", {64, 1, 1});
    EXPECT_EQ(firstFinding(explanation), "bank_conflict 4");
    EXPECT_CONTAINS(explanation.findings[0].text, "little gain");
}

TEST(Findings, SeeThatOneLaneOfAVectorIsAStride)
{
    EXPECT_EQ(firstFinding(explained("float v = ((global const float4*)in)[i].y;\nout[i] = v;", "4096", {64, 1, 1})),
              "strided_access 3");
}

TEST(Findings, NameGathersAndAtomics)
{
    EXPECT_EQ(firstFinding(explained("int at = in[i] * 1000000;\nout[i] = in[at];", "65536", {64, 1, 1})),
              "scattered_access 4");
    EXPECT_EQ(firstFinding(explained("atomic_add((global int*)out, (int)in[i]);", "65536", {64, 1, 1})),
              "atomic_contention 3");
}

TEST(Findings, SayHowTheGroupsFillTheDevice)
{
    const DeviceModel gpu = deviceModel(h100(), {}, {});
    const std::string busy = "float v = in[i];\nfor (int n = 0; n < 32; ++n) v = sin(v);\nout[i] = v;";
    const KernelFinding small = explained(copy1d, "4194304", {32, 1, 1}, gpu).findings.at(0);
    EXPECT_EQ(small.kind, FindingKind::SmallGroups);
    EXPECT_EQ(small.lws, (Size3{256, 1, 1}));
    EXPECT_EQ(firstFinding(explained(busy, "4000000", {40, 1, 1}, gpu)), "idle_lanes 1");
    EXPECT_EQ(firstFinding(explained(busy, "143360", {1024, 1, 1}, gpu)), "few_groups 1");
    EXPECT_EQ(firstFinding(explained("for (int n = 0; n < 200; ++n) out[n * 4096 + i] = in[n * 4096 + i];", "4096",
                                     {32, 1, 1}, gpu)),
              "few_work_items 1");
}

TEST(Findings, TakeSpillsFromTheDriver)
{
    ExplainedStage stage = stageWith(copy1d, "1048576", deviceModel(h100(), {}, {}));
    stage.kernel = {.maxGroupSize = 256, .registers = 255, .spilledBytes = 800};
    EXPECT_EQ(firstFinding(StageExplainer(stage, {}).explain({256, 1, 1}, 0, {})), "spills 1");
}

TEST(Ceiling, ComesFirstAndAlone)
{
    // 2^24 floats in and out are 134.2 MB, which a copy moves in 0.1392 ms.
    const Explanation fast = explained("out[i] = 2 * in[i] + 1;", "16777216", {32, 1, 1}, measuredGpu(), 0.1481);
    ASSERT_EQ(fast.findings.size(), 1U);
    EXPECT_CONTAINS(fast.findings[0].text, "At 94% of a copy: no size will help.");
    EXPECT_NEAR(fast.roofline.bytes, 8 << 24, 1);
    EXPECT_NEAR(fast.roofline.flops, 2 << 24, 1);
    EXPECT_NEAR(fast.roofline.gbPerSecond, 906.3, 0.1);
    EXPECT_EQ(firstFinding(explained(copy1d, "1024", {256, 1, 1}, measuredGpu(), 0.0055)), "launch_overhead 1");
}

TEST(Differences, ThatTheModelDoesNotPredictAreAdmitted)
{
    const auto says = [](double measured, double predicted) {
        return unexplainedDifference({.measuredMs = measured, .predictedMs = predicted},
                                     {.measuredMs = 1, .predictedMs = 1})
            .value_or(KernelFinding())
            .text;
    };
    EXPECT_CONTAINS(says(2, 1.01), "measures 2.00x faster than the baseline, and the model has it 1.01x faster");
    EXPECT_CONTAINS(says(1, 3), "does not account");
    EXPECT_EQ(says(3.7, 3), "");
    EXPECT_EQ(says(1.05, 0.98), "");
}

TEST(Cpu, GetsItsOwnAccount)
{
    const DeviceModel cpu =
        deviceModel({.type = "CPU", .computeUnits = 4, .cacheLineBytes = 64, .floatLanes = 8}, {}, {});
    const Explanation explanation = explained("out[i * 1024 + j] = in[i * 1024 + j];", "1024, 1024", {256, 1, 1}, cpu);
    EXPECT_CONTAINS(explanation.findings.at(0).text, "a vector touches 8 cache lines");
    const std::vector<Figure> figures = explanation.figures();
    EXPECT_EQ(std::ranges::find(figures, "groups_per_unit", &Figure::name)->value, 1024);
    EXPECT_EQ(std::ranges::count(figures, "occupancy", &Figure::name), 0);
}

TEST(Cpu, UsesEveryByteOfAPlainCopy)
{
    const DeviceModel cpu =
        deviceModel({.type = "CPU", .computeUnits = 4, .cacheLineBytes = 64, .floatLanes = 4}, {}, {});
    EXPECT_EQ(accessTo(explained(copy1d, "4096", {64, 1, 1}, cpu), "in", AccessKind::Load).usedShare, 1);
}

TEST(Cpu, LosesLinesThatFallIntoOneSetOfItsCache)
{
    const DeviceModel cpu =
        deviceModel({.type = "CPU", .computeUnits = 4, .cacheLineBytes = 64, .floatLanes = 8}, {}, {});
    const auto withPitch = [&](int pitch, const Size3& lws) {
        return explained(formatText("out[i * {0} + j] = in[i * {0} + j];", pitch), "512, 1024", lws, cpu);
    };
    const Explanation wide = withPitch(1024, {64, 16, 1});
    EXPECT_CONTAINS(wide.findings.at(0).text, "a row's 64 lines compete for 8 places");
    for (const Explanation& fitting : {withPitch(1024, {8, 128, 1}), withPitch(1040, {64, 16, 1})}) {
        EXPECT_GT(wide.predictedMs, 2 * fitting.predictedMs);
        EXPECT_LACKS(fitting.findings.at(0).text, "compete");
    }
}

TEST(Untraceable, KernelsStillGetTheDevicesFigures)
{
    const Explanation explanation =
        explained("out[i] = vendor_magic(i);", "4800", {48, 1, 1}, deviceModel(h100(), {}, {}));
    EXPECT_FALSE(explanation.isTraced);
    EXPECT_CONTAINS(explanation.limitation, "vendor_magic");
    EXPECT_EQ(explanation.shape.idleLanes, 0.25);
    EXPECT_EQ(explanation.shape.groups, 100);
}

} // namespace ndtune::test
