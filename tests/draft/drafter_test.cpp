#include "engine/draft/drafter.h"

#include "engine/base/text.h"
#include "engine/problem/problem.h"
#include "engine/problem/stagetrace.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

namespace ndtune::test {
namespace {

class Drafts : public testing::Test {
protected:
    /// Also checks that the trial found nothing wrong.
    void draft(std::string_view source)
    {
        made = draftProblem(readKernelFile({scratch.write("k.cl", source)}), "");
        text = problemText(made, scratch.path());
        EXPECT_EQ(join(made.warnings, " "), "") << text;
    }

    /// "name=value" for each argument, and a question mark for a guess.
    std::string values() const
    {
        std::vector<std::string> parts;
        for (const ProblemDraft::Argument& argument : made.arguments)
            parts.push_back(argument.declared.name + "=" + argument.value + (argument.isGuess ? "?" : ""));
        return join(parts, "; ");
    }

    /// Whether the draft is still right at other sizes.
    void expectCoversAt(const std::map<std::string, std::string>& sizes, const std::string& output) const
    {
        const Trace trace =
            traceLaunch(traceRequest(loadProblem({scratch.write("k.toml", text), sizes}), {}, {}, 0, driverChoice), {});
        ASSERT_TRUE(trace.isWholeLaunch()) << trace.failure;
        EXPECT_EQ(trace.hazards.size(), 0U);
        EXPECT_EQ(trace.find(output)->written.bytes, trace.find(output)->bytes);
    }

    Scratch scratch;
    ProblemDraft made;
    std::string text;
};

TEST_F(Drafts, EachStrideStepsOverWhatLiesBelowIt)
{
    draft(R"(kernel void k(global const uchar* in, uint b, uint a, global uchar* out, uint c, uint d) {
        const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        *(global float*)(out + z * d + y * c + 4 * x) = in[z * b + y * a + x]; })");
    EXPECT_EQ(values(), "in=width * height * depth; b=width * height; a=width; out=width * height * depth; c=4 * "
                        "width; d=4 * width * height");
    EXPECT_EQ(made.arguments[3].type, "float");
    expectCoversAt({{"width", "6"}, {"height", "5"}, {"depth", "3"}}, "out");
}

TEST_F(Drafts, BoundsAndLoopsFollowTheSourceWhateverTheirNames)
{
    draft(R"(kernel void k(global float* a, global float* b, global float* c, float gain, int p, int q, int r) {
        const int j = get_global_id(0), i = get_global_id(1);
        if (i >= p || j >= q) return;
        float sum = 0;
        for (int t = 0; t < r; ++t) sum += a[i * r + t] * b[t * q + j];
        c[i * q + j] = gain * sum; })");
    EXPECT_EQ(values(), "a=height * r; b=width * r; c=width * height; gain=1.0?; p=height; q=width; r=r");
    EXPECT_EQ(made.arguments[0].fill, "random");
    EXPECT_EQ(made.arguments[2].fill, "0");
    EXPECT_CONTAINS(text, "# gain: GUESS");
    EXPECT_EQ(guessesOf(made), std::vector<std::string>{"gain = 1.0"});
    expectCoversAt({{"width", "7"}, {"height", "3"}, {"r", "5"}}, "c");
}

TEST_F(Drafts, AHaloIsMadeRoomForOnlyWhereTheKernelDoesNotTestItsEdges)
{
    const std::string start =
        "kernel void k(global const float* in, int pitch, int skip, global float* out, int w, int h) {"
        "const int x = get_global_id(0), y = get_global_id(1); global const float* at = in + y * pitch + x";
    draft(start + " + skip; out[y * w + x] = at[-1] + at[1] + at[-pitch] + at[pitch]; }");
    EXPECT_EQ(made.arguments[1].value, "width + 2");
    EXPECT_EQ(made.arguments[2].value, "width + 2");
    expectCoversAt({{"width", "9"}, {"height", "4"}}, "out");
    draft(start + "; if (x > 0 && y > 0 && x < w - 1 && y < h - 1) out[y * w + x] = at[-1] + at[pitch]; }");
    EXPECT_EQ(made.arguments[0].value, "width * height");
}

TEST_F(Drafts, WithNoOffsetArgumentTheLaunchStartsInsideTheHalo)
{
    draft("kernel void k(global const int* in, global int* out) { int i = get_global_id(0); out[i] = in[i - 1] + in[i "
          "+ 1]; }");
    EXPECT_EQ(made.offset, "1");
    draft("kernel void k(image2d_t in, write_only image2d_t out) { int2 p = (int2)(get_global_id(0), get_global_id(1));"
          "write_imagef(out, p, read_imagef(in, p - 1) + read_imagef(in, p + 1)); }");
    EXPECT_EQ(made.offset, "1, 1");
}

TEST_F(Drafts, TheGroupIsWhatTheKernelRequiresOrIsWrittenFor)
{
    draft("kernel __attribute__((reqd_work_group_size(24, 2, 1))) void k(global int* out, int w) {"
          "out[get_global_id(1) * w + get_global_id(0)] = 1; }");
    EXPECT_EQ(made.local, "24, 2");
    EXPECT_EQ(made.sizes, "width = 1008, height = 1024");
    const std::string reversal = "kernel void k(global int* v) { local int t[128]; int me = get_local_id(0);"
                                 "t[me] = v[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE); v[get_global_id(0)] = t[";
    draft(reversal + "127 - me]; }");
    EXPECT_EQ(made.local, "128");
    EXPECT_CONTAINS(made.groupNote, "the local array t");
    draft(reversal + "get_local_size(0) - 1 - me]; }");
    EXPECT_EQ(made.local + ";" + made.defaultLocal + ";" + made.maxLocal, ";128;128");
}

TEST_F(Drafts, AGroupThatLeavesLocalMemoryUnwrittenIsTooSmall)
{
    draft(R"(kernel void k(global const int* in, global int* out, local int* t) {
        const int me = get_local_id(0), first = 16 * get_group_id(0);
        if (me < 16) t[me] = in[first + me]; else t[me] = 3 * in[first + me - 16];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < 16) out[first + me] = t[me] + t[31 - me]; })");
    EXPECT_EQ(made.local, "32");
    EXPECT_TRUE(made.doubts.empty());
}

TEST_F(Drafts, TheWorkDoesNotGrowWithTheGroupThatIsSearched)
{
    draft("kernel void k(global float* v, int rows, int lanes) { int t = get_local_id(0);"
          "int row = get_group_id(0) * (get_local_size(0) / lanes) + t / lanes; if (row < rows && t % lanes == 0) "
          "v[row] += 1; }");
    EXPECT_TRUE(made.parameters.empty()) << text;
    EXPECT_EQ(made.global, "n");
}

TEST_F(Drafts, LengthsAreWholeBlocksAndPlanesLieApart)
{
    draft(
        "kernel void k(global const int* in, global int* out, int length) { int at = get_global_id(1) * (length / 32) +"
        "get_global_id(0); out[at] = in[at]; }");
    EXPECT_EQ(made.arguments[2].value, "32 * width");
    draft("kernel void k(global const int* in, global int* out, int all) { int i = get_global_id(0);"
          "out[i] = in[i] + in[i + all] * in[i + 2 * all]; }");
    EXPECT_EQ(made.arguments[0].value, "3 * n");
    draft("kernel void k(global char* out, int stride_z) { "
          "global char* at = out + 4 * get_global_id(0);"
          "*(global int*)at = 1; *(global int*)(at + stride_z) = 2; *(global int*)(at + 2 * stride_z) = 3; }");
    EXPECT_EQ(made.arguments[1].value, "4 * n");
}

TEST_F(Drafts, TheElementsOfAStructuresArraysAreToldApart)
{
    draft("typedef struct { int size[2]; int stride[2]; } Shape;"
          "kernel void k(global int* out, Shape s) { int x = get_global_id(0), y = get_global_id(1);"
          "if (x < s.size[0] && y < s.size[1]) out[y * s.stride[1] + x * s.stride[0]] = x; }");
    EXPECT_EQ(made.arguments[1].note, "size[0] = 1024, size[1] = 1024, stride[0] = 1, stride[1] = 1024");
}

TEST_F(Drafts, AnAxisOfInterleavedChannelsIsAsShortAsTheirNumber)
{
    draft("kernel void k(global const uchar* in, global uchar* out) { int c = get_global_id(0), p = get_global_id(1);"
          "if (c < 3) out[3 * p + c] = in[3 * p + 2 - c]; }");
    EXPECT_EQ(made.sizes, "width = 3, height = 1048576");
}

TEST_F(Drafts, TwoRowsForEachWorkItemDoNotHalveThePitch)
{
    draft("kernel void k(global int* out, int pitch) { int x = get_global_id(0), y = get_global_id(1);"
          "out[2 * y * pitch + x] = x; out[2 * y * pitch + pitch + x] = y; }");
    EXPECT_EQ(made.arguments[1].value, "width");
}

TEST_F(Drafts, ALaunchIsNotShrunkWhereThatSavesNoMemory)
{
    draft("kernel void k(global float* v) { int i = get_global_id(0); v[i] = v[400 * 65536 + i]; v[65536 + i] = i; }");
    EXPECT_EQ(made.sizes, "n = 65536");
}

TEST_F(Drafts, RealsAreChangedUntilTheOutputIsFiniteAndVaries)
{
    const std::string start =
        "kernel void k(global const float* in, global float* out, float a, float b) { int i = get_global_id(0);";
    draft(start + "out[i] = in[i] / (a - b); }");
    EXPECT_NE(made.arguments[2].value, made.arguments[3].value);
    draft(start + "out[i] = sqrt(in[i] - 1); }");
    EXPECT_EQ(made.arguments[0].range, "1, 2");
    draft("kernel void k(global float* v, float gain) { v[get_global_id(0)] *= gain; }");
    EXPECT_NE(made.arguments[1].value, "1.0");
}

TEST_F(Drafts, OneRowOfAMatrixIsEnoughWhereEachWorkItemWritesToIt)
{
    draft("kernel void k(global float* m) { int i = get_global_id(0); if (i < 1024) m[1023 * 1024 + i] += m[i]; }");
    EXPECT_CONTAINS(made.trialNote, "most work-items wrote");
}

TEST_F(Drafts, AGroupForEachRowIsSearchedAsAParameter)
{
    draft("kernel void k(global float* v, int length) { global float* row = v + get_group_id(0) * length;"
          "for (int i = get_local_id(0); i < length; i += get_local_size(0)) row[i] += 1; }");
    EXPECT_EQ(made.global + ";" + made.local, "TUNED_GROUP_X * n;TUNED_GROUP_X");
    EXPECT_EQ(values(), "v=n * length; length=length");
    draft("kernel void k(global float* v, int length) { v[get_group_id(0) * 2 * length + get_local_id(0)] += 1; }");
    EXPECT_EQ(made.global + ";" + made.local, "group_x * n;group_x");
    EXPECT_CONTAINS(made.sizes, "group_x = 64");
    EXPECT_CONTAINS(made.groupNote, "GUESS");
}

TEST_F(Drafts, WorkThatIsSharedOutLeavesEachGroupSome)
{
    draft("kernel void k(global float* v, int all) { int share = all / get_num_groups(0);"
          "for (int i = get_local_id(0); i < share; i += get_local_size(0)) v[get_group_id(0) * share + i] += 1; }");
    EXPECT_EQ(made.arguments[1].value, "1024 * n");
}

TEST_F(Drafts, IndicesAreFilledSoThatTheyStayInBounds)
{
    draft(
        R"(kernel void k(global int* starts, global int* columns, global float* x, global int* order, global float* y) {
        const int row = get_global_id(0);
        float sum = 0;
        for (int at = starts[row]; at < starts[row + 1]; ++at) sum += x[columns[at]];
        y[order[row]] = sum; })");
    EXPECT_EQ(values(), "starts=n + 1?; columns=8 * n?; x=n; order=n?; y=n");
    expectCoversAt({{"n", "10"}}, "y");
}

TEST_F(Drafts, AListThatACounterFillsIsComparedInAnyOrder)
{
    draft("kernel void k(global const float* v, global int* count, global int* found) {"
          "if (v[get_global_id(0)] > 0.5f) found[atomic_inc(count)] = get_global_id(0); }");
    EXPECT_EQ(made.arguments[1].fill, "0");
    EXPECT_CONTAINS(text, "order = \"free\"");
}

TEST_F(Drafts, ATrialCorrectsABoundThatLeavesNothingToDo)
{
    draft(
        "kernel void k(global int* out, int a, int b) { int i = get_global_id(0); if (i >= a && i < b) out[i] = i; }");
    EXPECT_EQ(values(), "out=n; a=0?; b=n");
}

TEST_F(Drafts, WhatATrialCannotCorrectIsSaid)
{
    made = draftProblem(
        readKernelFile({scratch.write(
            "k.cl", "kernel void k(global int* out) { out[0] = get_global_id(0); out[get_global_id(0) + 1] = 1; }")}),
        "");
    EXPECT_CONTAINS(join(made.warnings, " "), "race");
    EXPECT_CONTAINS(problemText(made, ""), "# WARNING: k.cl:1: ");
}

TEST_F(Drafts, AHazardIsNotCuredBySwitchingItsLineOff)
{
    made = draftProblem(
        readKernelFile({scratch.write("k.cl", "kernel void k(global int* out, global int* sum, int on)"
                                              "{ out[get_global_id(0)] = 1; if (on == 1) sum[0] += 1; }")}),
        "");
    EXPECT_CONTAINS(join(made.warnings, " "), "race");
}

TEST_F(Drafts, PackedStructuresGetDataAndHalvesAreReadWhereTheDeviceDoesNotListThem)
{
    const std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                               "struct Block { half scale; uchar q[2]; };"
                               "kernel void k(global const struct Block* in, global float* out)"
                               "{ int i = get_global_id(0); half scale = in[i].scale; out[i] = scale * in[i].q[1]; }";
    draft(source);
    EXPECT_EQ(made.arguments[0].fill, "random");
    DeviceInfo device;
    device.extensions = "cl_khr_fp64";
    const Problem problem = loadProblem({scratch.write("k.toml", text)});
    EXPECT_EQ(traceLaunch(traceRequest(problem, device, {}, 0, driverChoice), {}).failure, "");
    EXPECT_FALSE(kernelFacts({source, "", "cl_khr_fp64"}, "k").dependsOnGroup());
}

TEST_F(Drafts, ADoubtIsLeftOutOnceWhatItIsAboutIsEdited)
{
    made = draftProblem(readKernelFile({scratch.write("k.cl", "kernel void k(global int* out, float key)"
                                                              "{ if (key == 7) out[get_global_id(0)] = 1; }")}),
                        "");
    made.sizes = "n = 64";
    EXPECT_CONTAINS(problemText(made, scratch.path()),
                    "[doubts.work]\ntext = \"With these values the kernel writes nothing");
    made.arguments[1].value = "7.0";
    EXPECT_LACKS(problemText(made, scratch.path()), "doubts");
}

TEST_F(Drafts, ImagesHaveTheChannelsAndDimensionsOfTheirUse)
{
    draft("kernel void k(image2d_t a, write_only image2d_t b, image1d_array_t c, image3d_t d, global int* slice) {"
          "int2 p = (int2)(get_global_id(0), get_global_id(1)); write_imagei(b, p.yx, convert_int4(read_imageui(a, "
          "p))); }");
    EXPECT_EQ(made.arguments[0].type + " " + made.arguments[1].type, "unsigned_int8 signed_int8");
    EXPECT_EQ(made.arguments[1].value, "height, width");
    EXPECT_CONTAINS(text, "width = \"width\"\nlayers = \"4\"\n");
    EXPECT_CONTAINS(text, "depth = \"4\"\n");
    EXPECT_CONTAINS(text, "[buffers.slice_data]");
}

TEST_F(Drafts, TheTextQuotesTheUsersAndNamesWhatIsMissing)
{
    draft("kernel void k(global float* out, local half tile[], int2 offset) { out[get_global_id(0) + offset.x] = 1; }");
    made.source = scratch.path("my \"{new}\".cl");
    text = problemText(made, scratch.path());
    EXPECT_CONTAINS(text, R"(source = "my \"{{new}}\".cl")");
    EXPECT_CONTAINS(text, R"(args = ["out", { local_bytes = "2 * lws_x * lws_y * lws_z" }, ["0", "0"]])");
    made.arguments[0].value = " ";
    EXPECT_CONTAINS(messageOf([&] { problemText(made, ""); }), "'out' needs a value");
    made.sizes = "width 3";
    EXPECT_CONTAINS(messageOf([&] { problemText(made, ""); }), "'width 3' is no size");
}

TEST(NewCommand, TakesIncludeFoldersAndMacrosAndTheProblemRuns)
{
    const Scratch scratch;
    scratch.write("views.h", "#define VIEW(n) global float* n##_data, uint n##_pitch\n");
    const std::string source = scratch.write("ops/negate.cl", R"(#include "views.h"
        #ifdef SIGN
        kernel void negate(VIEW(in), VIEW(out), float bias) {
            const size_t x = get_global_id(0), y = get_global_id(1);
            out_data[y * out_pitch + x] = SIGN * in_data[y * in_pitch + x] + bias;
        }
        #endif)");
    EXPECT_EQ(runNdtune({"new", source}).status, 2);
    EXPECT_CONTAINS(runNdtune({"new", source, "-I", scratch.path()}).err, "#ifdef SIGN");
    const Finished done = runNdtune({"new", source, "-I" + scratch.path(), "-D", "SIGN=-1"});
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_CONTAINS(done.err, "bias = 1.0");
    EXPECT_EQ(runNdtune({"run", scratch.path("ops/negate.toml"), "--set", "width=8"}).status, 0);
}

} // namespace
} // namespace ndtune::test
