#include "engine/table/table.h"
#include "tests/opencl/launches.h"

#include <algorithm>
#include <filesystem>

namespace ndtune::test {

TEST_F(Launches, NumbersBecomeWhatTheKernelDeclares)
{
    const auto target =
        write(R"(typedef float real; typedef ushort2 pair;
        kernel void k(global int* o, uchar a, long b, float c, real d, int4 e, pair f) {
            o[0] = a; o[1] = b >> 32; o[2] = c * 2; o[3] = d * 4; o[4] = e.w; o[5] = f.y;
        })",
              intBuffer("o", 6) + stageOf("1", "'o', 200, '5 << 32', 3, 0.25, [1, 2, 3, '2 + 2'], [1, 65535]"));
    EXPECT_EQ(outputOf(target), (std::vector<double>{200, 5, 6, 1, 4, 65535}));
}

TEST_F(Launches, WrongArgumentsAreBadInput)
{
    const std::string source = "kernel void k(global int* o, uchar n) { o[0] = n; }";
    EXPECT_CONTAINS(faultOf(source, "'o'"), "takes 2 arguments (o, n), but 'args' gives 1");
    EXPECT_CONTAINS(faultOf(source, "'o', 'o'"), "p.toml:8: argument 2, 'n', needs a value, but is given a buffer");
    EXPECT_CONTAINS(faultOf(source, "1, 1"), "needs a buffer, but is given a value");
    EXPECT_CONTAINS(faultOf(source, "'o', 256"), "does not fit into the type uchar");
    EXPECT_CONTAINS(faultOf(source, "'o', 0.5"), "a whole number is needed");
    EXPECT_CONTAINS(faultOf("kernel void k(global float* o) {}", "'o'"), "points to float, but 'o' holds int");
    EXPECT_CONTAINS(faultOf("kernel void other(global int* o) {}", "'o'"), "has no kernel 'k'; it has: other");
}

TEST_F(Launches, ABuildLogHasTheUsersLines)
{
    scratch.write("a.h", "\n\n\n\n#define ONE 1\n");
    const auto target = write(
        "#if 0\n#include \"a.h\"\n#endif\n#include \"a.h\"\nkernel void k(global int* o) { o[0] = ONE + missing; }",
        intBuffer("o", 4) + stageOf("4", "'o'"));
    EXPECT_CONTAINS(session.tune(target, normal, nullptr).at(0).result->failure, "k.cl:5:");
}

TEST_F(Launches, TheTablesSizeReachesTheLaunchAndAnIllegalOneFallsBack)
{
    const auto target = write("kernel void k(global int* o) { o[0] = get_local_size(0); o[1] = get_local_size(1); }",
                              intBuffer("o", 2) + stageOf("12, 10", "'o'") + "default_local = [2, 2]");
    const std::string key = session.run(target, {}, nullptr).stages.at(0).launch.key;
    Table table;
    table.put({.key = key, .lws = {3, 5, 1}});
    EXPECT_EQ(outputOf(target, &table), (std::vector<double>{3, 5}));
    table.put({.key = key, .lws = {5, 5, 1}});
    EXPECT_EQ(outputOf(target, &table), (std::vector<double>{2, 2}));
    EXPECT_CONTAINS(transcript.log, "{5,5,1} does not divide the global size");
}

TEST_F(Launches, TheGlobalSizeIsPaddedOnlyOnRequest)
{
    const std::string source =
        "kernel void k(global int* o) { if (get_global_id(0) < 97) o[get_global_id(0)] = get_global_size(0) > 0; }";
    const std::string problem = intBuffer("o", 97) + stageOf("97", "'o'");
    EXPECT_EQ(session.preview(write(source, problem), {}, nullptr).at(0).info.space->size(), 2U);
    const auto run = session.tune(write(source, problem + "pad = true"), normal, nullptr).at(0);
    EXPECT_EQ(statusOf(run, {16, 1, 1}), Status::Ok);
    Table table;
    table.put({.key = run.info.key, .lws = {16, 1, 1}});
    EXPECT_EQ(
        outputOf(write("kernel void k(global int* o) { o[0] = get_global_size(0); }", problem + "pad = true"), &table)
            .front(),
        112);
}

TEST_F(Launches, LocalMemoryFollowsTheSizeAndItsLimitFilters)
{
    const std::string source = R"(kernel void k(global int* o, local int* t) {
        t[get_local_id(0)] = 3;
        barrier(CLK_LOCAL_MEM_FENCE);
        o[get_global_id(0)] = t[get_local_size(0) - 1 - get_local_id(0)];
    })";
    const auto run =
        session
            .tune(write(source, intBuffer("o", 16) +
                                    stageOf("16", "'o', { local_bytes = 'lws_x == 8 ? 1 << 40 : 4 * lws_x' }")),
                  normal, nullptr)
            .at(0);
    EXPECT_EQ(run.trials().size(), 4U);
    EXPECT_FALSE(run.find({.lws = {8, 1, 1}}));
    EXPECT_EQ(statusOf(run, driverChoice), Status::Ok);
    EXPECT_CONTAINS(transcript.log, "more local memory than");
}

TEST_F(Launches, AStageRepeatsUntilItsFlagStaysZero)
{
    const std::string source =
        "kernel void k(global int* o, global int* again) { if (o[0] < 5) { ++o[0]; again[0] = 1; } }";
    const std::string problem =
        intBuffer("o", 1) + intBuffer("again", 1) + stageOf("1", "'o', 'again'") + "until_zero = 'again'\n";
    EXPECT_EQ(outputOf(write(source, problem)).front(), 5);
    EXPECT_CONTAINS(messageOf<Error>([&] { outputOf(write(source, problem + "max_repeats = 3")); }),
                    "still set after 3 repeats");
}

TEST_F(Launches, NonUniformGroupsRunOnOclgrind)
{
    const std::string driver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
    if (!std::filesystem::exists(driver))
        GTEST_SKIP() << "needs Oclgrind";
    const auto target = write(fill, intBuffer("o", 7) + stageOf("7", "'o'") + "non_uniform = true");
    const Finished done = runNdtune({"tune", target.target, "--mode", "normal", "--json", "--max-launches", "12"},
                                    {"OCL_ICD_VENDORS=" + driver});
    EXPECT_CONTAINS(done.out, "\"lws\":[4,1,1]");
    EXPECT_LACKS(done.out, "\"detail\"");
}

TEST_F(Launches, TheBatchSizeModifierIsSearchedOnlyWhereItIsOffered)
{
    const auto target = write(fill, intBuffer("o", 100) + stageOf("100", "'o'"));
    const std::string table = scratch.write("t.csv", "lws wbsm\n");
    EXPECT_EQ(onMock({"tune", target.target, "--mode", "normal", "--table", table}).status, 0);
    EXPECT_EQ(scratch.read("t.csv"), "lws wbsm\nk_g78_MP14;64;1;1;1\n");
    EXPECT_CONTAINS(scratch.read("log"), "-cl-std=CL3.0");
    onMock({"run", target.target, "--table", table});
    EXPECT_CONTAINS(scratch.read("log"), "launch k 100/64 wbsm 1\n");

    // These are the bits that ACL's own mask would take for support.
    onMock({"tune", target.target, "--mode", "normal"}, "MOCK_CAPABILITIES=0x2");
    EXPECT_CONTAINS(scratch.read("log"), "launch k 100/64 wbsm 0\n");
    EXPECT_LACKS(scratch.read("log"), "wbsm 1");
}

TEST_F(Launches, AnAclTableKeepsToTheKernelsLimitAndALocalSizeNeverRebuilds)
{
    const auto target = write(fill, intBuffer("o", 512) + stageOf("512", "'o'") + "non_uniform = false");
    onMock({"tune", target.target, "--mode", "full"}, "MOCK_CAPABILITIES=0");
    const std::string log = scratch.read("log");
    EXPECT_CONTAINS(log, "launch k 512/512");
    EXPECT_EQ(log.find("build -cl-kernel-arg-info"), log.rfind("build -cl-kernel-arg-info"));
    onMock({"tune", target.target, "--mode", "full", "--table", scratch.path("t.csv")});
    EXPECT_CONTAINS(scratch.read("log"), "launch k 512/256");
    EXPECT_LACKS(scratch.read("log"), "launch k 512/512");
}

TEST_F(Launches, AFaultThatKillsTheContextCostsOneCandidate)
{
    const auto target = write(fill, intBuffer("o", 64) + stageOf("64", "'o'"));
    const Finished done =
        onMock({"tune", target.target, "--mode", "normal", "--table", scratch.path("t.csv")}, "MOCK_FAULT_ITEMS=4");
    EXPECT_CONTAINS(done.out, "crashed: {4,1,1}: clFinish failed with CL_OUT_OF_RESOURCES");
    EXPECT_EQ(scratch.read("t.csv"), "k_g78_MP14;64;1;1\n");
}

TEST_F(Launches, ADeviceWithGroupsOfOneStillHasACandidate)
{
    const Finished done =
        onMock({"tune", write(fill, intBuffer("o", 8) + stageOf("8", "'o'")).target}, "MOCK_GROUP_LIMIT=1");
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_CONTAINS(scratch.read("log"), "launch k 8/1");
}

TEST_F(Launches, AnImageSharesItsBufferWhereTheDeviceCanAndIsCopiedElsewhere)
{
    const auto target =
        write("kernel void k(global int* o, read_only image2d_t view) { o[0] = read_imagei(view, (int2)(1, 1)).x; }",
              intBuffer("o", 1) +
                  "[buffers.b]\ntype = 'int'\ncount = 4096\nvalues = [1, 2, 3, 4, 5, 6, 7]\n"
                  "[images.view]\nwidth = 2\nheight = 2\nchannel_type = 'signed_int32'\nfrom_buffer = 'b'\nrow_pitch = "
                  "'16 * round_up(3, image_pitch_alignment)'\n" +
                  stageOf("1", "'o', 'view'"));
    const std::uint64_t alignment = std::max<std::uint64_t>(session.device().imagePitchAlignment, 1);
    const std::uint64_t rowPixels = (3 + alignment - 1) / alignment * alignment;
    EXPECT_EQ(outputOf(target).front(), 4 * (rowPixels + 1) % 7 + 1);
    EXPECT_EQ(onMock({"run", target.target}).status, 0);
    EXPECT_CONTAINS(scratch.read("log"), "image 2x2 from a buffer pitch 256");
    EXPECT_LACKS(scratch.read("log"), "copy to an image");
}

} // namespace ndtune::test
