// What the OpenCL specification lets a driver lack, limit or report, and the runner must bear.

#include "engine/opencl/errornames.h"
#include "tests/opencl/launches.h"

namespace ndtune::test {

using Specification = Launches;

TEST_F(Specification, ALaunchThatEndsBeforeItStartsCannotWin)
{
    const auto target = write(fill, intBuffer("o", 64) + stageOf("64", "'o'"));
    const Finished done =
        onMock({"tune", target.target, "--mode", "normal", "--table", scratch.path("t.csv")}, "MOCK_BACKWARDS_ITEMS=4");
    EXPECT_CONTAINS(done.out, "launch_error: {4,1,1}: the driver's times are impossible");
    EXPECT_EQ(scratch.read("t.csv"), "k_g78_MP14;64;1;1\n");
}

TEST_F(Specification, AnEmbeddedDeviceOfVersion12NeedsNoLaterCallAndNoLongs)
{
    const auto target = write("kernel void k(global int* o, read_only image2d_t view, sampler_t s) {}",
                              intBuffer("o", 64) + intBuffer("b", 64) +
                                  "[images.view]\nwidth = 16\nheight = 4\nfrom_buffer = 'b'\n[samplers.s]\n" +
                                  stageOf("64", "'o', 'view', 's'"));
    const Finished done = onMock({"tune", target.target, "--table", scratch.path("t.csv")}, "MOCK_OLD=1");
    EXPECT_EQ(done.status, 0) << done.out << done.err;
    EXPECT_EQ(scratch.read("t.csv"), "k_g78_MP14;64;1;1\n");
    EXPECT_LACKS(scratch.read("log"), "-cl-std");
    EXPECT_LACKS(scratch.read("log"), "from a buffer");
}

TEST_F(Specification, AnIntermediateLanguageIsRefusedWhereTheDriverHasNoEntryForIt)
{
    scratch.write("k.spv", "\x03\x02\x23\x07");
    const auto target =
        write("", intBuffer("o", 4) + "[[stages]]\nil = 'k.spv'\nkernel = 'k'\nglobal = [4]\nargs = ['o']");
    for (const char* setting : {"MOCK_OLD=0", "MOCK_OLD=1"})
        EXPECT_CONTAINS(onMock({"run", target.target}, setting).err, "cannot be loaded on this device") << setting;
}

TEST_F(Specification, AGuardedBufferStartsWhereAnImageMay)
{
    onMock({"run", write(fill, intBuffer("o", 4) + stageOf("4", "'o'")).target});
    EXPECT_LACKS(scratch.read("log"), "sub-buffer");
    onMock({"tune", scratch.path("p.toml"), "--max-launches", "1"});
    EXPECT_CONTAINS(scratch.read("log"), "sub-buffer at 16384\n");
}

TEST_F(Specification, OnlyNvidiasLaunchesHaveALeadIn)
{
    const auto target = write(fill, intBuffer("o", 4) + stageOf("4", "'o'"));
    onMock({"run", target.target}, "MOCK_PLATFORM=NVIDIA CUDA");
    EXPECT_CONTAINS(scratch.read("log"), "launch ndtune_lead_in 1/1 wbsm 0\nlaunch k 4/0");
    onMock({"run", target.target});
    EXPECT_LACKS(scratch.read("log"), "lead_in");
}

TEST_F(Specification, ABufferOfAnyLengthIsFilledWholeAndNeverByBytesBeyond4GiB)
{
    const auto bytes = [&](const std::string& count) {
        return write("kernel void k(global uchar* o) {}",
                     "[buffers.o]\ntype = 'uchar'\nfill = 7\ncount = " + count + "\n" + stageOf("1", "'o'"));
    };
    for (const std::size_t count : {1, 3, 4, 6, 9})
        EXPECT_EQ(outputOf(bytes(std::to_string(count))), std::vector<double>(count, 7));
    const Finished done =
        onMock({"tune", bytes("4294967301").target, "--max-launches", "2"}, "MOCK_MEMORY=0x400000000");
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_LACKS(scratch.read("log"), "narrow fill");
}

TEST_F(Specification, ARefusalNamesTheLimitBehindIt)
{
    const auto failure = [&](const std::string& arguments, const std::string& problem, const char* setting) {
        const Finished done = onMock({"run", write("kernel void k(" + arguments + ") {}", problem).target}, setting);
        EXPECT_EQ(done.status, 1);
        return done.err;
    };
    EXPECT_CONTAINS(failure("constant int* o", intBuffer("o", 32768) + stageOf("4", "'o'"), "MOCK_REFUSED_ABOVE=0"),
                    "'o' has 128 KiB, and the device's limit for a constant buffer is 64.0 KiB");
    EXPECT_CONTAINS(
        failure("global int* o", intBuffer("o", 4) + stageOf("512", "'o'") + "local = [512]", "MOCK_REFUSED_ABOVE=256"),
        "CL_OUT_OF_RESOURCES (-5); the kernel reports a limit of 256 work-items");
    EXPECT_CONTAINS(
        failure("read_only image2d_t i", "[images.i]\nwidth = 1\nheight = 65537\n" + stageOf("4", "'i'"), "MOCK_OLD=0"),
        "p.toml:1: 'i' is too large for Mali-G78 r1p0: 'height' is 65537, and the limit there is 65536");
    EXPECT_CONTAINS(
        failure("global int* o",
                intBuffer("b", 64) + intBuffer("o", 4) + "parent = 'b'\noffset = 64\n" + stageOf("4", "'o'"),
                "MOCK_OLD=0"),
        "p.toml:4: the offset of 'o' is 64, and Mali-G78 r1p0 needs a multiple of 128 bytes");
}

TEST_F(Specification, WhatAKernelWritesToAnImageOfABufferReachesTheBufferAndIsChecked)
{
    const std::string source = R"(kernel void k(write_only image2d_t view) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagei(view, at, (int4)(get_local_size(0) == 2 && get_local_size(1) == 1 ? -1 : 1 + at.x + 2 * at.y));
    })";
    const auto withPitch = [&](int pitch) {
        return write(source, intBuffer("o", 6) +
                                 "fill = 9\n[images.view]\nwidth = 2\nheight = 2\nchannels = 'R'\n"
                                 "channel_type = 'signed_int32'\nfrom_buffer = 'o'\nrow_pitch = " +
                                 std::to_string(pitch) + "\n" + stageOf("2, 2", "'view'") + "default_local = [1, 1]");
    };
    EXPECT_EQ(outputOf(withPitch(8)), (std::vector<double>{1, 2, 3, 4, 9, 9}));
    EXPECT_EQ(outputOf(withPitch(12)), (std::vector<double>{1, 2, 9, 3, 4, 9}));
    const auto run = session.tune(withPitch(12), {.mode = Mode::Full, .timeoutSeconds = 60}, nullptr).at(0);
    EXPECT_EQ(statusOf(run, {2, 1, 1}), Status::Wrong);
    EXPECT_EQ(statusOf(run, {1, 2, 1}), Status::Ok);
}

TEST(ErrorNames, CoverEveryCodeOfTheSpecification)
{
    for (int code = -72; code < 0; ++code)
        EXPECT_EQ(openClErrorName(code).starts_with("CL_"), code <= -30 || code >= -19) << code;
}

} // namespace ndtune::test
