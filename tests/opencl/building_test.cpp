// Programs are built as their user builds them, and a compiler that hangs costs one wait.

#include "engine/base/text.h"
#include "tests/opencl/launches.h"

#include <algorithm>

namespace ndtune::test {

using Building = Launches;

TEST_F(Building, NoLanguageVersionIsAddedUnasked)
{
    const std::string problem = intBuffer("o", 100) + stageOf("100", "'o'");
    onMock({"tune", write(fill, problem).target, "--table", scratch.path("t.json")});
    EXPECT_LACKS(scratch.read("log"), "-cl-std");
    EXPECT_LACKS(scratch.read("log"), "launch k 100/64");
    for (const char* asked : {"non_uniform = true", "options = '-cl-std=CL3.0'"}) {
        onMock({"tune", write(fill, problem + asked).target, "--mode", "full"}, "MOCK_CAPABILITIES=0");
        EXPECT_CONTAINS(scratch.read("log"), "-cl-std=CL3.0");
        EXPECT_CONTAINS(scratch.read("log"), "launch k 100/64");
    }
}

TEST_F(Building, AHungBuildIsNamedAndWaitedForOnceAtAnyLocalSize)
{
    const auto target = write("kernel void k(global int* o) { o[get_global_id(0)] = P; }",
                              "[parameters]\nP = [1, 4]\n" + intBuffer("o", 4) + stageOf("4", "'o'"));
    const Finished done =
        onMock({"tune", target.target, "--mode", "full", "--build-timeout", "1"}, "MOCK_HANG_OPTION=P=4");
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_CONTAINS(done.err, "with P=4, the build took more than 1 s");
    EXPECT_EQ(done.err.find("took more than"), done.err.rfind("took more than"));
    EXPECT_CONTAINS(done.out, "build_error: ");
    const std::string log = scratch.read("log");
    EXPECT_EQ(std::ranges::count_if(splitLines(log), [](std::string_view line) { return line.ends_with("P=4"); }), 1);
}

TEST_F(Building, FirstValuesThatHangTheCompilerGiveWay)
{
    const auto target = write("kernel void k(global int* o) { o[get_global_id(0)] = P; }",
                              "[parameters]\nP = [4, 1]\n" + intBuffer("o", 4) + stageOf("4", "'o'"));
    const Finished done = onMock({"tune", target.target, "--build-timeout", "1"}, "MOCK_HANG_OPTION=P=4");
    EXPECT_EQ(done.status, 0) << done.err;
    const std::string log = scratch.read("log");
    EXPECT_EQ(log.find("P=4"), log.rfind("P=4"));
}

TEST_F(Building, MalisPrintfIsHeard)
{
    const auto target = write(fill, intBuffer("o", 4) + stageOf("4", "'o'"));
    EXPECT_CONTAINS(onMock({"run", target.target}, "MOCK_PRINTF=hello from Mali\n").err, "hello from Mali");
}

TEST_F(Building, MadeUpEventTimesAreNotRankedButTheKernelStillRuns)
{
    const auto target = write(fill, intBuffer("o", 4) + stageOf("4", "'o'"));
    const Finished done = onMock({"tune", target.target, "--table", scratch.path("t.csv")}, "MOCK_MADE_UP_TIMES=1");
    EXPECT_EQ(done.status, 1);
    EXPECT_CONTAINS(done.err, "it does not time its launches");
    EXPECT_LACKS(done.out, "faster");
    const Finished ran = onMock({"run", target.target}, "MOCK_MADE_UP_TIMES=1");
    EXPECT_EQ(ran.status, 0);
    EXPECT_CONTAINS(ran.out, "not measured");
    EXPECT_CONTAINS(onMock({"explain", target.target, "--measure-peaks"}, "MOCK_MADE_UP_TIMES=1").err,
                    "the driver does not time its launches");
}

} // namespace ndtune::test
