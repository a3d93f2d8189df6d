#include "tests/support/expect.h"
#include "tests/trace/tracing.h"

namespace ndtune::test {

namespace {

Trace scatterAfterFilling(std::uint64_t count)
{
    const std::string source = "kernel void fill(global int* to) { to[get_global_id(0)] = get_global_id(0) + 1; }\n"
                               "kernel void k(global int* to, global int* out) {\n"
                               "out[to[get_global_id(0)]] = get_global_id(0); }";
    const std::string toml = formatText(R"([buffers]
to = {{ type = "int", count = {0} }}
out = {{ type = "int", count = {0} }}
[[stages]]
source = "k.cl"
kernel = "fill"
global = [{0}]
args = ["to"]
[[stages]]
source = "k.cl"
kernel = "k"
global = [{0}]
args = ["to", "out"]
)",
                                        count);
    return profileOf(source, toml, {64, 1, 1}).trace;
}

std::string failureOf(const std::string& source, const std::string& moreArguments = "")
{
    const Problem problem = problemInMemory(source, inAndOut("64", 64, moreArguments));
    return traceLaunch(traceRequest(problem, {}, {}, 0, {64, 1, 1})).failure;
}

} // namespace

TEST(Traffic, OfASmallLaunchIsExact)
{
    const Trace trace = profileOf(kernelWith("if (i < n) out[i + 2] = i < 10 ? 0 : in[2 * i];", ", int n"),
                                  inAndOut("512", 512, ", 100"), {64, 1, 1})
                            .trace;
    EXPECT_TRUE(trace.isWholeLaunch());
    EXPECT_EQ(trace.finishedItems, 512U);
    EXPECT_EQ(trace.writingItems, 100U);
    const BufferUse& out = *trace.find("out");
    EXPECT_EQ(out.written.bytes, 400U);
    EXPECT_EQ(out.written.begin, 8);
    EXPECT_EQ(out.written.end, 408);
    EXPECT_EQ(out.unchangedWrites, 10U);
    EXPECT_EQ(out.read.accesses, 0U);
    EXPECT_EQ(trace.find("in")->read.launchBytes, 360);
}

TEST(Traffic, OfALargeLaunchIsEstimated)
{
    const Trace trace =
        profileOf(kernelWith("if (j < 1024) out[j * 4096 + i] = in[i];"), inAndOut("4096, 4096", 1 << 24), {16, 16, 1})
            .trace;
    EXPECT_FALSE(trace.isWholeLaunch());
    EXPECT_EQ(trace.limitation(), "");
    EXPECT_NEAR(trace.writingShare, 0.25, 0.05);
    EXPECT_NEAR(trace.find("out")->written.launchBytes, 16 << 20, 3 << 20);
    EXPECT_EQ(trace.find("in")->read.launchBytes, 4096 * 4);
}

TEST(Tracing, RunsASmallEarlierStageAndAdmitsToALargeOne)
{
    const Trace small = scatterAfterFilling(1024);
    EXPECT_EQ(hazardsOf(small), "out_of_bounds 3 out");
    EXPECT_EQ(small.limitation(), "");
    const Trace large = scatterAfterFilling(1 << 24);
    EXPECT_EQ(hazardsOf(large), "");
    EXPECT_EQ(large.guessedBuffers, std::vector<std::string>{"to"});
}

TEST(Tracing, EndsAnEndlessLoop)
{
    const Trace trace =
        profileOf(kernelWith("while (in[i] >= 0) {}\nout[i] = 1;"), inAndOut("64", 64), {64, 1, 1}).trace;
    EXPECT_EQ(trace.finishedItems, 0U);
    EXPECT_CONTAINS(trace.limitation(), "run too long");
}

TEST(Tracing, GivesArgumentsTheirDeclaredTypesAndTakesTheRequiredSize)
{
    const std::string source =
        "typedef struct { int a; float b; } Pair;\n"
        "__attribute__((reqd_work_group_size(16, 1, 1)))\n" +
        kernelWith("printf(\"%d\", i);\nout[c + v.z + (int)f + p.a + WIDE] = 1;", ", char c, long3 v, float f, Pair p");
    const std::string toml = inAndOut("64", 64, ", -1, [0, 0, 2], 4, { bytes = \"0800000000000000\" }") +
                             "options = '-D WIDE=\"(8 + 8)\" -cl-nv-verbose -cl-std=CL2.0'";
    const Trace trace = profileOf(source, toml, driverChoice).trace;
    EXPECT_EQ(trace.lws, (Size3{16, 1, 1}));
    EXPECT_EQ(trace.find("out")->written.begin, 4 * (-1 + 2 + 4 + 8 + 16));
}

TEST(Tracing, ComputesWithHalves)
{
    const std::string source =
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" +
        kernelWith("half4 v = (half4)(1, 2, 3, 4) * h + convert_half4((int4)(i));\nhalf s = 0;\n"
                   "for (int n = 0; n < 2; ++n) s += clamp(v.w, (half)0, (half)6) + dot(v, (half4)(1, 0, 0, 0));\n"
                   "v = select(v, -v, v > (half)2);\n"
                   "if (i == 0) vstore4(v, convert_int(fmax(s, v.y)) + (int)v.y, (global half*)out);",
                   ", half h");
    const Trace trace = profileOf(source, inAndOut("64", 64, ", 2"), {64, 1, 1}).trace;
    EXPECT_EQ(trace.find("out")->written.begin, 8 * (2 * (6 + 2) - 4));
}

TEST(Tracing, LetsAKernelDivideByZero)
{
    const std::string source = "size_t at(uint period, uint step) { return get_global_id(0) % period * step; }\n" +
                               kernelWith("out[i + at(0, 0)] = 1;");
    EXPECT_EQ(profileOf(source, inAndOut("64", 64), {64, 1, 1}).trace.find("out")->written.bytes, 256U);
}

TEST(Tracing, SaysWhyItCannotRunAKernel)
{
    EXPECT_CONTAINS(failureOf(kernelWith("out[i] = missing;")), "it: use of undeclared identifier");
    EXPECT_CONTAINS(failureOf("float vendor_op(float);\n" + kernelWith("out[i] = vendor_op(1);")), "calls 'vendor_op'");
    EXPECT_CONTAINS(failureOf(kernelWith("", ", int n"), ", \"in\""), "argument 3, 'n', is not of the kind");
}

} // namespace ndtune::test
