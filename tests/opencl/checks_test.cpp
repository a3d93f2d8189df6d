#include "tests/support/paths.h"
#include "tests/support/tuning.h"

namespace ndtune::test {

using Checks = Tuning;

TEST_F(Checks, EachHazardIsAResultAndTheSearchGoesOn)
{
    const std::map<std::string, Status> hazards{{"crash", Status::Crashed}, {"hang", Status::Timeout},
                                                {"wrong", Status::Wrong},   {"overrun", Status::Overrun},
                                                {"accumulate", Status::Ok}, {"prints", Status::Ok}};
    normal.timeoutSeconds = 3;
    for (const auto& [name, expected] : hazards) {
        const auto run = session.tune({sourcePath("tests/opencl/hazards/" + name + ".toml")}, normal, nullptr).at(0);
        EXPECT_EQ(run.trials().size(), 7U) << name;
        for (const Trial& trial : run.trials())
            EXPECT_EQ(trial.status, trial.configuration.lws[0] == 8 ? expected : Status::Ok)
                << name << toString(trial.configuration) << trial.detail;
        EXPECT_TRUE(run.trials()[run.find(run.result->best).value()].verified) << name;
    }
    EXPECT_CONTAINS(transcript.log, "{\"hello");
}

TEST_F(Checks, ASizeThatWritesNothingDoesNotInheritTheRightAnswer)
{
    const auto target = write("kernel void k(global int* o) { if (get_local_size(0) != 4) o[get_global_id(0)] = 7; }",
                              intBuffer("o", 16) + stageOf("16", "'o'") + "default_local = [2]");
    const auto run = session.tune(target, normal, nullptr).at(0);
    EXPECT_EQ(statusOf(run, {4, 1, 1}), Status::Wrong);
    EXPECT_EQ(statusOf(run, {8, 1, 1}), Status::Ok);

    const auto buffers = session.inspect(run.info, {.lws = {4, 1, 1}}, 60);
    EXPECT_EQ(toNumbers(buffers.at(0).expected), std::vector<double>(16, 7));
    EXPECT_EQ(toNumbers(buffers.at(0).actual), std::vector<double>(16, 0));
    EXPECT_EQ(buffers.at(0).differs, std::string(16, 1));
}

TEST_F(Checks, TolerancesPassRoundingButNotErrorsOrNaN)
{
    const std::string source = R"(kernel void k(global float* o) {
        const int n = get_local_size(0), i = get_global_id(0);
        o[i] = i < 30 ? i : i == 30 ? (n == 2 ? 1e-7f : 0) : n == 4 ? 100.001f : n == 8 ? 100.5f : n == 16 ? NAN : 100;
    })";
    const std::string buffer = "[buffers.o]\ntype = 'float'\ncount = 32\n";
    const std::string stage = stageOf("32", "'o'") + "default_local = [32]";
    const auto run = session.tune(write(source, buffer + stage), normal, nullptr).at(0);
    EXPECT_EQ(statusOf(run, {2, 1, 1}), Status::Ok);
    EXPECT_EQ(statusOf(run, {4, 1, 1}), Status::Ok);
    EXPECT_EQ(statusOf(run, {8, 1, 1}), Status::Wrong);
    EXPECT_EQ(statusOf(run, {16, 1, 1}), Status::Wrong);
    const auto loose = session.tune(write(source, buffer + "tolerance = 1\n" + stage), normal, nullptr).at(0);
    EXPECT_EQ(statusOf(loose, {8, 1, 1}), Status::Ok);
    EXPECT_EQ(statusOf(loose, {16, 1, 1}), Status::Wrong);
}

TEST_F(Checks, AReferenceFileOverrulesTheBaseline)
{
    scratch.write("right.raw", std::string("\1\0\0\0\2\0\0\0", 8));
    const auto target = write("kernel void k(global int* o) { o[get_global_id(0)] = 1; }",
                              intBuffer("o", 2) + "reference = 'right.raw'\n" + stageOf("2", "'o'"));
    const Result result = *session.tune(target, normal, nullptr).at(0).result;
    EXPECT_EQ(result.verdict, Verdict::Failed);
    EXPECT_CONTAINS(result.failure, "value 1 is 1, not 2");
}

TEST_F(Checks, ABaselineThatDisagreesWithItselfSaysWhatToDo)
{
    // The counter claims to be read-only, so it is not restored.
    const auto target = write("kernel void k(global int* o, global int* n) { o[0] = ++n[0]; }",
                              intBuffer("o", 1) + intBuffer("n", 1) + "access = 'read'\n" + stageOf("1", "'o', 'n'"));
    EXPECT_CONTAINS(session.tune(target, normal, nullptr).at(0).result->failure, "disagrees with itself");
}

TEST_F(Checks, AllSlicesAreCheckedButOnlyTheFirstIsTimed)
{
    const auto target = write("kernel void k(global int* o, int s) { o[s * 8 + get_global_id(0)] = s == 2 && "
                              "get_local_size(0) == 4 ? -1 : s; }",
                              intBuffer("o", 24) + stageOf("8", "'o', 'slice'") + "slices = 3\ndefault_local = [8]");
    const auto run = session.tune(target, normal, nullptr).at(0);
    EXPECT_EQ(statusOf(run, {4, 1, 1}), Status::Wrong);
    EXPECT_EQ(statusOf(run, {2, 1, 1}), Status::Ok);
    const PipelinePass pass = session.run(target, {.buffers = {"o"}}, nullptr);
    EXPECT_EQ(pass.stages.at(0).launches, 3U);
    EXPECT_EQ(toNumbers(pass.buffers.at(0)).back(), 2);
}

TEST_F(Checks, RecordsInFreeOrderMayMoveButNotChange)
{
    const auto target = write(R"(kernel void k(global int* o, global int* n) {
        const int i = get_global_id(0), size = get_local_size(0);
        o[size == 2 ? 7 - i : i] = size == 4 && i == 3 ? 99 : i;
        o[8] = size;
        n[0] = 8;
    })",
                              intBuffer("o", 9) + "order = 'free'\nused = 'n'\n" + intBuffer("n", 1) +
                                  stageOf("8", "'o', 'n'") + "default_local = [8]");
    const auto run = session.tune(target, normal, nullptr).at(0);
    EXPECT_EQ(statusOf(run, {2, 1, 1}), Status::Ok);
    EXPECT_EQ(statusOf(run, {4, 1, 1}), Status::Wrong);
}

TEST_F(Checks, AStageWithScratchOutputIsCheckedThroughThePipeline)
{
    const auto target = write(R"(kernel void k(global int* t) { t[get_global_id(0)] = get_local_size(0) == 4 ? 0 : 5; }
        kernel void last(global const int* t, global int* o) { o[get_global_id(0)] += t[get_global_id(0)]; })",
                              intBuffer("t", 8) + "check = false\n" + intBuffer("o", 8) + stageOf("8", "'t'") +
                                  "default_local = [8]\n" + stageOf("8", "'t', 'o'", "last") + "tune = false");
    const auto runs = session.tune(target, normal, nullptr);
    ASSERT_EQ(runs.size(), 1U);
    EXPECT_EQ(statusOf(runs[0], {4, 1, 1}), Status::Wrong);
    EXPECT_EQ(statusOf(runs[0], {2, 1, 1}), Status::Ok);
}

TEST_F(Checks, ImagesAreRestoredAndCompared)
{
    const auto target = write(
        R"(kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out) {
        const int2 p = (int2)(get_global_id(0), get_global_id(1));
        if (get_local_size(0) != 4) write_imagef(out, p, read_imagef(in, s, p + (int2)(1, 0)));
    })",
        "[images.in]\nwidth = 8\nheight = 2\nfill = 'random'\n[images.out]\nwidth = 8\nheight = 2\n[samplers.s]\n" +
            stageOf("8, 2", "'in', 's', 'out'") + "default_local = [8, 1]");
    const auto run = session.tune(target, normal, nullptr).at(0);
    EXPECT_EQ(statusOf(run, {4, 2, 1}), Status::Wrong);
    EXPECT_EQ(statusOf(run, {2, 2, 1}), Status::Ok);
    const auto buffers = session.run(target, {.buffers = {"in", "out"}}, nullptr).buffers;
    EXPECT_EQ(buffers.at(1).bytes.substr(0, 28), buffers.at(0).bytes.substr(4, 28));
}

} // namespace ndtune::test
