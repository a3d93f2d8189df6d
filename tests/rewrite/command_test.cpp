#include "engine/rewrite/rewriteoutcome.h"
#include "engine/search/journal.h"
#include "tests/support/program.h"
#include "tests/support/tuning.h"

#include <algorithm>
#include <filesystem>

namespace ndtune::test {

namespace {

constexpr const char* sumSource = R"(kernel void k(global int* in, global int* out, int n)
{
    const int x = get_global_id(0), y = get_global_id(1);
    for (int i = 0; i < n; ++i)
        out[y * 70 + x] += in[y + i] * in[i * 70 + x];
}
)";

class RewriteCommand : public Tuning {
protected:
    std::string sumProblem(const std::string& arguments = "'in', 'out', 'n'")
    {
        return write(sumSource, "[sizes]\nn = 9\nw = 61\n" + intBuffer("in", 70 * 300) + "fill = 'random'\n" +
                                    intBuffer("out", 70 * 40) + stageOf("'w', 31", arguments) + "offset = [2, 1]\n")
            .target;
    }

    /// The bytes of "out" after a run.
    std::string outputOf(std::vector<std::string> words)
    {
        words.insert(words.begin(), {"run", "--output", "out=" + scratch.path("out.raw")});
        m_run = runNdtune(words);
        EXPECT_EQ(m_run.status, 0) << m_run.err;
        return scratch.read("out.raw");
    }

    const std::string m_folder = scratch.path("rewritten");
    const std::string m_table = scratch.path("table.json");
    Finished m_run;
};

} // namespace

TEST_F(RewriteCommand, WritesAProblemAndARowThatGiveTheOriginalsBytes)
{
    const std::string problem = sumProblem();
    const Finished done =
        runNdtune({"rewrite", problem, "--with", "noalias", "--with", "constants=n", "--with", "coarsen=2,3,1",
                   "--with", "reorder=y,x,z", "--out", m_folder, "--table", m_table});
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_CONTAINS(done.out, "byte for byte");
    EXPECT_CONTAINS(scratch.read("table.json"), "\"version\": 2");
    const std::string wanted = outputOf({problem});
    EXPECT_EQ(outputOf({m_folder + "/problem.toml"}), wanted);
    EXPECT_EQ(outputOf({problem, "--table", m_table}), wanted);
    EXPECT_CONTAINS(m_run.out, " table ");
    EXPECT_EQ(outputOf({m_folder + "/problem.toml", "--set", "w=13"}), outputOf({problem, "--set", "w=13"}));
    EXPECT_CONTAINS(runNdtune({"run", m_folder + "/problem.toml", "--set", "n=8"}).err, "n = 9 compiled in");

    sumProblem("'in', 'out', 'n - 1'");
    EXPECT_EQ(outputOf({problem, "--table", m_table}), outputOf({problem}));
    scratch.write("k.cl", std::string(sumSource) + "void more(void) {}");
    outputOf({problem, "--table", m_table});
    EXPECT_CONTAINS(m_run.err, "rewritten from another source");
}

TEST_F(RewriteCommand, PatchesIncludedFilesAndKernelsWithImagesAndAtomics)
{
    scratch.write("inc/where.h",
                  "#pragma once\r\nint2 where(void)\r\n{\r\n  return (int2)(get_global_id(0), get_global_id(1));\r\n}");
    const std::string problem =
        write("\xEF\xBB\xBF#include \"inc/where.h\"\n"
              "__attribute__((reqd_work_group_size(4, 2, 1)))\n"
              "kernel void k(read_only image2d_t picture,\n#ifdef MASK\n global int* mask,\n#endif\n global int* "
              "out)\n{\n"
              "  const sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;\n"
              "  const uint4 pixel = read_imageui(picture, nearest, where());\n"
              "  if (pixel.y < 40) return;\n  atomic_add(out + pixel.x % 16, pixel.z);\n}",
              "[images.picture]\nwidth = 20\nheight = 14\nchannel_type = 'unsigned_int8'\nfill = 'random'\n" +
                  intBuffer("out", 16) + stageOf("20, 14", "'picture', 'out'"))
            .target;
    const Finished done = runNdtune({"rewrite", problem, "--with", "coarsen=3s,2,1", "--out", m_folder});
    ASSERT_EQ(done.status, 0) << done.err;
    const std::string wanted = outputOf({problem});

    const Finished patched = runProgram({"git", "-C", scratch.path(), "apply", m_folder + "/rewrite.patch"});
    ASSERT_EQ(patched.status, 0) << patched.err << scratch.read("rewritten/rewrite.patch");
    EXPECT_CONTAINS(scratch.read("inc/where.h"), "int2 where_at(const size_t item_x, const size_t item_y)\r\n");
    std::filesystem::copy_file(m_folder + "/problem.toml", scratch.path("patched.toml"));
    EXPECT_EQ(outputOf({scratch.path("patched.toml")}), wanted);
}

TEST_F(RewriteCommand, RewritesACopyOfAKernelThatAMacroDefines)
{
    const std::string problem =
        write("#define ADDER(name, by) kernel void name(global int* out) { out[get_global_id(0)] += by * 0.1f; }\n"
              "ADDER(k, 30) ADDER(other, 40)\n",
              intBuffer("out", 50) + stageOf("50", "'out'"))
            .target;
    const Finished done = runNdtune({"rewrite", problem, "--with", "coarsen=4,1,1", "--out", m_folder});
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_EQ(outputOf({m_folder + "/problem.toml"}), outputOf({problem}));
}

TEST_F(RewriteCommand, SavesNothingThatIsRefusedOrUnchecked)
{
    const auto expectFailure = [&](const std::string& problem, const std::string& step, int status,
                                   const std::string& text) {
        const Finished done = runNdtune({"rewrite", problem, "--with", step, "--out", m_folder, "--table", m_table});
        EXPECT_EQ(done.status, status);
        EXPECT_CONTAINS(done.err, text);
        EXPECT_FALSE(std::filesystem::exists(m_folder) || std::filesystem::exists(m_table)) << step;
    };
    const std::string two = intBuffer("in", 64) + "fill = 'random'\n" + intBuffer("out", 64);
    const auto problemOf = [&](const std::string& body, const std::string& arguments = "'in', 'out'") {
        return write("kernel void k(global int* in, global int* out)\n{\nint i = get_global_id(0);\n" + body + "\n}",
                     two + stageOf("64", arguments))
            .target;
    };
    expectFailure(problemOf("out[i] = in[i] + 1;", "'out', 'out'"), "noalias", 1, "k.cl:1: noalias is refused");
    expectFailure(problemOf("out[i] = out[i ^ 1] + in[i];"), "coarsen=2", 1,
                  "k.cl:4: coarsen is refused: work-items race");
    expectFailure(problemOf("if (i > 64) out[i] = 1;"), "coarsen=2", 1, "must first give an output");
    // Nothing in the syntax shows that the line's number will change.
    expectFailure(problemOf("out[i] = __LINE__;"), "coarsen=2", 1, "fails its check against the original");
    expectFailure(problemOf("out[i] = 1;"), "coarsen=1,1,1", 2, "would change nothing");
}

TEST_F(RewriteCommand, AnOptionThatChangesResultsNeedsAToleranceAndReportsItsError)
{
    const auto rewriteWith = [&](const std::string& tolerance) {
        const TargetRequest target =
            write("kernel void k(global float* out)\n{\n#ifdef __FAST_RELAXED_MATH__\nout[get_global_id(0)] = 1.25f;\n"
                  "#else\nout[get_global_id(0)] = 1;\n#endif\n}",
                  "[buffers.out]\ntype = 'float'\ncount = 64\n" + tolerance + stageOf("64", "'out'"));
        return runNdtune({"rewrite", target.target, "--with", "options=-cl-fast-relaxed-math"});
    };
    EXPECT_CONTAINS(rewriteWith("").err, "state a tolerance");
    EXPECT_CONTAINS(rewriteWith("tolerance = 0.1\n").err, "fails its check");
    EXPECT_CONTAINS(rewriteWith("tolerance = 0.5\n").out, "by at most 0.25");
}

TEST_F(RewriteCommand, ASearchFindsTheRewriteThatMattersAndTheJournalKeepsIt)
{
    // Once the count is compiled in, the compiler works the whole loop out.
    const TargetRequest target = write("kernel void k(global int* out, int count)\n{\nint sum = get_global_id(0);\n"
                                       "for (int i = 0; i < 4000; ++i) sum = sum / count + (count > 1 ? i : "
                                       "0);\nout[get_global_id(0)] = sum + get_local_id(0);\n}",
                                       intBuffer("out", 256) + stageOf("256", "'out', 1") + "local = [16]\n");
    const TuneOptions options{.timeoutSeconds = 60,
                              .rewrite = {{RewriteKind::Constants, RewriteKind::Coarsen}},
                              .journal = scratch.path("journal")};
    const ndtune::Run run = session.tune(target, options, nullptr).at(0);
    ASSERT_EQ(run.result->verdict, Verdict::Faster);
    const RewriteOutcome& outcome = *run.result->rewrite;
    EXPECT_CONTAINS(outcome.winner.value().recipe, "constants=count");
    EXPECT_GT(
        std::ranges::find(outcome.contributions, RewriteKind::Constants, &RewriteOutcome::Contribution::kind)->speedup,
        3);
    EXPECT_EQ(outcome.refusals.at(0).line, 5U);
    EXPECT_EQ(session.measure(run.info, {run.result->best}, 1, 60).at(0).outcome.status, Status::Ok);

    const Finished exported = runNdtune({"export", options.journal, "--to", "csv", "--out", scratch.path("space.csv")});
    EXPECT_CONTAINS(exported.err, "the rewritten kernels of");

    transcript.made.clear();
    const ndtune::Run again = session.tune(target, options, nullptr).at(0);
    EXPECT_TRUE(transcript.made.empty());
    EXPECT_EQ(again.result->rewrite->winner, outcome.winner);
    EXPECT_EQ(readJournal(options.journal).runs.at(0).run.result->rewrite->patch, outcome.patch);
}

} // namespace ndtune::test
