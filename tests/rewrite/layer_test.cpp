#include "engine/base/installation.h"
#include "engine/base/rewrittenkernel.h"
#include "engine/table/table.h"
#include "engine/table/tablefile.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

namespace ndtune::test {

namespace {

/// A table with a rewritten row for the kernel of rewrite_scenes.
class RewriteLayer : public testing::Test {
protected:
    using Words = std::vector<std::string>;

    Finished ndtune(Words words, const Words& scene = {}) const
    {
        if (!scene.empty())
            words.insert(words.end(), {"--", m_program});
        words.insert(words.end(), scene.begin(), scene.end());
        return runNdtune(words, {"XDG_CACHE_HOME=" + m_scratch.path("cache")});
    }

    Finished makeRow(const Words& scene, const std::string& steps) const
    {
        ndtune({"capture", "--out", m_scratch.path("capture")}, scene);
        return ndtune({"rewrite", m_scratch.path("capture"), "--with", steps, "--table", m_table});
    }

    void SetUp() override
    {
        const Finished made = makeRow({"plain"}, "noalias constants=w,by coarsen=2,3,1 reorder=y,x,z");
        ASSERT_EQ(made.status, 0) << made.err;
    }

    /// Expects the program's own output, and that so many launches ran the rewritten kernel.
    Finished expectUnchanged(const Words& scene, int rewrittenLaunches) const
    {
        Words alone{m_program};
        alone.insert(alone.end(), scene.begin(), scene.end());
        const Finished applied =
            ndtune({"apply", "--table", m_table, "--report", m_scratch.path("report.json")}, scene);
        EXPECT_EQ(applied.status, 0) << applied.err;
        EXPECT_EQ(applied.out, runProgram(alone).out);
        EXPECT_CONTAINS(m_scratch.read("report.json"), "\"changed\": " + std::to_string(rewrittenLaunches) + ",");
        return applied;
    }

    template <typename Change>
    void changeRewrite(Change change) const
    {
        Table table = readTable(m_table, nullptr);
        Row row = table.row(0);
        RewrittenKernel kernel = *row.rewrite;
        change(kernel);
        row.rewrite = std::make_shared<const RewrittenKernel>(kernel);
        putRows(m_table, {row});
    }

    Scratch m_scratch;
    const std::string m_table = m_scratch.path("table.json");
    const std::string m_program = installedPath("tests/bin/rewrite_scenes");
};

} // namespace

TEST_F(RewriteLayer, MakesTheOriginalCallWhereATermIsBroken)
{
    // Only the first launch and the one on two separate parts of a buffer meet the terms.
    EXPECT_CONTAINS(expectUnchanged({"terms"}, 2).err, "ran the original kernel, not the rewritten one: argument 3");
}

TEST_F(RewriteLayer, LeavesEventsErrorsAndThreadsAsTheyWere)
{
    expectUnchanged({"events"}, 2);
    expectUnchanged({"errors"}, 3);
    expectUnchanged({"threads"}, 61);
}

TEST_F(RewriteLayer, UsesNoRowFromAnotherSourceOrThatDoesNotBuild)
{
    changeRewrite([](RewrittenKernel& kernel) { kernel.source += "\nnot OpenCL"; });
    EXPECT_CONTAINS(expectUnchanged({"plain"}, 0).err, "does not build");
    changeRewrite([](RewrittenKernel& kernel) { kernel.original.includedFiles[installedPath("bin/ndtune")] = "0"; });
    EXPECT_CONTAINS(expectUnchanged({"plain"}, 0).err, "has changed since");
    changeRewrite([](RewrittenKernel& kernel) { kernel.original.hash[31] ^= 1; });
    EXPECT_CONTAINS(expectUnchanged({"plain"}, 0).err, "rewritten from another source");
}

TEST_F(RewriteLayer, AnArgumentThatTheCaptureSawChangeIsNoConstant)
{
    const Finished refused = makeRow({"steps"}, "constants=by");
    EXPECT_EQ(refused.status, 1);
    EXPECT_CONTAINS(refused.err, "'by' changes from one of the program's launches to the next");
}

} // namespace ndtune::test
