#include "tests/support/expect.h"
#include "tests/trace/tracing.h"

namespace ndtune::test {

namespace {

std::string hazardsIn(const std::string& body, std::uint64_t lws = 64, const std::string& global = "1024")
{
    return hazardsOf(profileOf(kernelWith(body), inAndOut(global, 1024), {lws, 1, 1}).trace);
}

const char* const imageProblem = R"([images.in]
width = 64
height = 32
fill = "random"
[images.out]
width = 64
height = 32
[samplers.edge]
[[stages]]
source = "k.cl"
kernel = "k"
global = [64, 32]
args = ["in", "out", "edge"]
)";

std::string imageHazardsIn(const std::string& body)
{
    const std::string source = "kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t edge) {\n"
                               "int2 p = (int2)(get_global_id(0), get_global_id(1));\n" +
                               body + "\n}";
    return hazardsOf(profileOf(source, imageProblem, {8, 8, 1}).trace);
}

} // namespace

TEST(Overruns, AreFoundAtBothEndsOfAHugeLaunch)
{
    const Trace trace =
        profileOf(kernelWith("float a = in[i + 1];\nout[i - 1] = a;"), inAndOut("1073741824", 1 << 30), {256, 1, 1})
            .trace;
    ASSERT_EQ(hazardsOf(trace), "out_of_bounds 3 in, out_of_bounds 4 out");
    EXPECT_EQ(toString(trace.hazards[0]), "k.cl:3: work-item {1073741823,0,0} reads out of bounds at byte 4294967296 "
                                          "of 'in', which has 4294967296 bytes");
    EXPECT_EQ(toString(trace.hazards[1]), "k.cl:4: work-item {0,0,0} writes 4 bytes before the start of 'out'");
}

TEST(Overruns, NameTheLocalArrayThatAPointerHasChosen)
{
    EXPECT_EQ(hazardsIn("local float a[64], b[32]; local float* t = in[0] < 2 ? b : a;\nt[l] = 1;\n"
                        "barrier(CLK_LOCAL_MEM_FENCE); out[i] = a[0] + b[0];"),
              "out_of_bounds 4 b");
}

TEST(Overruns, AreSoughtInTheBranchForADeviceWithoutAVendorsExtension)
{
    EXPECT_EQ(hazardsIn("#ifdef cl_intel_subgroups\nout[i] = intel_sub_group_shuffle(in[i], 0);\n#else\n"
                        "out[i] = in[i + 1];\n#endif"),
              "out_of_bounds 6 in");
}

TEST(UninitialisedReads, AreHazardsWhereTheyReachTheOutput)
{
    const std::string table =
        "local float t[64]; t[get_local_id(0)] = in[get_local_id(0)]; barrier(CLK_LOCAL_MEM_FENCE);\n"
        "const float last = t[63];\n";
    EXPECT_EQ(hazardsIn(table + "out[i] = last;", 64), "");
    EXPECT_EQ(hazardsIn(table + "out[i] = last;", 32), "uninitialised_read 4 t");
    EXPECT_EQ(hazardsIn(table + "out[i] = in[i] < 5 ? in[i] : last;", 32), "");
}

TEST(Races, AreFoundBetweenGroupsThatLieAPowerOfTwoApart)
{
    EXPECT_EQ(hazardsIn("if (i < 2048) out[i % 1024] = i;", 64, "1048576"), "race 3 out");
}

TEST(Overruns, OfALocalArrayDependOnTheSize)
{
    const std::string body =
        "local float tile[64];\ntile[l] = in[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = tile[0];";
    EXPECT_EQ(hazardsIn(body, 64), "");
    EXPECT_EQ(hazardsIn(body, 128), "out_of_bounds 4 tile");
}

TEST(Overruns, OfARowCountUnlessTheArrayIsUsedAsFlat)
{
    EXPECT_EQ(hazardsIn("local float t[4][32];\nt[j][l] = in[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = t[0][l];"),
              "out_of_bounds 4 t");
}

TEST(Overruns, OfAPrivateArrayAreNotOptimisedAway)
{
    EXPECT_EQ(hazardsIn("float a[4];\nfor (int n = 0; n < 5; ++n) a[n] = in[n];\nout[i] = a[(uint)i - 1];"),
              "out_of_bounds 4 a, out_of_bounds 5 a");
}

TEST(Overruns, HaveTheLineThatUsesAMacroOrAHeadersFunction)
{
    const std::string header = "#define AT(p, n) p[n]\n\n\n\n\n\nfloat next(global const float* p) { return p[1]; }\n";
    const Trace trace = profileOf("#include \"k.h\"\n" + kernelWith("float a = next(in + i);\nAT(out, i + 1) = a;"),
                                  inAndOut("1024", 1024), {64, 1, 1}, header)
                            .trace;
    ASSERT_EQ(hazardsOf(trace), "out_of_bounds 4 in, out_of_bounds 5 out");
    EXPECT_EQ(trace.hazards[0].place.file, "k.cl");
}

TEST(Overruns, FollowPaddingOffsetsAndLocalArguments)
{
    const std::string copy = kernelWith("out[i] = in[0];");
    EXPECT_EQ(hazardsOf(profileOf(copy, inAndOut("1000", 1000) + "pad = true", {64, 1, 1}).trace),
              "out_of_bounds 3 out");
    EXPECT_EQ(hazardsOf(profileOf(copy, inAndOut("1000", 1000) + "non_uniform = true", {64, 1, 1}).trace), "");
    EXPECT_EQ(hazardsOf(profileOf(copy, inAndOut("64", 64) + "offset = [1]", {64, 1, 1}).trace), "out_of_bounds 3 out");
    EXPECT_EQ(hazardsOf(profileOf(kernelWith("room[l] = in[i];", ", local float* room"),
                                  inAndOut("64", 64, ", { local_bytes = \"2 * lws_x\" }"), {64, 1, 1})
                            .trace),
              "out_of_bounds 3 room");
}

TEST(Overruns, OfImagesCountOnlyWhereTheyAreUndefined)
{
    EXPECT_EQ(imageHazardsIn("write_imagef(out, p, read_imagef(in, edge, p + 1));"), "");
    EXPECT_EQ(imageHazardsIn("float4 v = read_imagef(in, p + (int2)(1, 0));\nwrite_imagef(out, p - (int2)(1, 0), v);"),
              "out_of_bounds 3 in, out_of_bounds 4 out");
}

TEST(Overruns, AreFoundAtTheEndOfAWorkItemThatRunsLong)
{
    const Trace trace = profileOf(kernelWith("float s = 0;\nfor (int n = 0; n < 2000; ++n) {\ns += in[n % 64];\n"
                                             "barrier(CLK_LOCAL_MEM_FENCE);\n}\nout[i + 1] = s;"),
                                  inAndOut("256", 256), {256, 1, 1})
                            .trace;
    EXPECT_TRUE(trace.cutShort);
    EXPECT_EQ(hazardsOf(trace), "out_of_bounds 8 out");
}

TEST(Races, AreFoundWithinAGroupAndBetweenGroups)
{
    EXPECT_EQ(hazardsIn("local float t[64];\nt[l] = in[i];\nout[i] = t[63 - l];"), "race 5 t");
    EXPECT_EQ(hazardsIn("out[0] += 1;"), "race 3 out");
    EXPECT_EQ(hazardsIn("out[l] = in[i];"), "race 3 out");
}

TEST(Races, AreNotSeenInHarmlessPatterns)
{
    EXPECT_EQ(hazardsIn("out[min(i, 1000)] = in[min(i, 1000)];"), "");
    EXPECT_EQ(hazardsIn("if (out[0] == 0) out[0] = 1;"), "");
    EXPECT_EQ(hazardsIn("((global float4*)out)[i / 4][i % 4] = in[i];"), "");
    EXPECT_EQ(hazardsIn("int at = min(i * 4, 1017);\nvstore4(vload4(0, in + at), 0, out + at);"), "");
    EXPECT_EQ(hazardsIn("global int* sum = (global int*)out;\nint old;\n"
                        "do old = *sum; while (atomic_cmpxchg(sum, old, as_int(as_float(old) + in[i])) != old);"),
              "");
    // Only the first work-item's result is used.
    EXPECT_EQ(hazardsIn("local float t[65];\nt[l] = in[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\n"
                        "t[l] = t[l == 0 ? 0 : l + 1] * 2;\nif (l == 0) out[i] = t[0];"),
              "");
}

TEST(Races, AreNotSeenInAnAsynchronousCopy)
{
    EXPECT_EQ(hazardsIn("local float t[128];\nevent_t e = async_work_group_copy(t, in, 128, 0);\n"
                        "wait_group_events(1, &e);\nout[i] = t[127 - l];"),
              "");
}

TEST(Barriers, ThatSomeWorkItemsSkipAreFound)
{
    EXPECT_EQ(hazardsIn("if (i >= 1000) return;\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = 1;"), "barrier_divergence 4");
    EXPECT_EQ(hazardsIn("if (i >= 960) return;\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = 1;"), "");
}

} // namespace ndtune::test
