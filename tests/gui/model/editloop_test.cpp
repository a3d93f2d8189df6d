#include "engine/qt/noslots.h"
#include "engine/session/rewritestage.h"
#include "gui/model/verdicttext.h"
#include "tests/gui/model/modelfixture.h"

namespace ndtune::test {

namespace {

class EditLoop : public ModelFixture {
protected:
    void tuneVersion(const std::string& body)
    {
        const std::string problem = writeSizedProblem(body);
        if (target())
            target()->reload();
        else
            open(problem);
        setMode(Mode::Rapid);
        tune();
    }

    std::string verdict()
    {
        const VerdictText text = describeVerdict(*target(), &run());
        return (text.headline + ". " + text.detail).toStdString();
    }
};

TEST_F(EditLoop, AnEditThatLeavesHalfTheOutputUnwrittenIsNoGainAndGivesNoRow)
{
    tuneVersion("out[i] = i + 1;");
    tuneVersion("if (i < 32) out[i] = i + 1;");
    EXPECT_CONTAINS(verdict(),
                    "The output has changed. Against version 1, 32 of 64 values of out differ, the first at [32]");
    EXPECT_LACKS(verdict(), "faster");
    EXPECT_TRUE(models().rows.winners().empty());
    models().exports.exportRuns("html", path("r.html"), selection().shownRuns());
    settle();
    EXPECT_CONTAINS(m_scratch.read("r.html"), "its output has changed");

    relaunch();
    EXPECT_CONTAINS(verdict(), "The output has changed");
    EXPECT_CONTAINS(outputText(target()->runs().at(0)->output().at(0)).toStdString(),
                    "out: 64 of 64 int values changed; from 1 to 64, mean 32.5");
    EXPECT_EQ(run().output().at(0).changed, 32U);

    // The broken version is no reference, and the first one's source has outlasted the restart.
    tuneVersion("out[i] = 1 + i;");
    EXPECT_CONTAINS(verdict(), "Same output as version 1.");
    EXPECT_GT(run().comparison()->speedup, 0);
    const std::string diff = Versions::sourceDiff(*Versions::earlierVersion(*target(), run()), run()).toStdString();
    EXPECT_CONTAINS(diff, "-    out[i] = i + 1;\n+    out[i] = 1 + i;\n");
}

TEST_F(EditLoop, AnAcceptedOutputBecomesTheReferenceAndASlowerEditIsCalledSo)
{
    tuneVersion("out[i] = i;");
    tuneVersion("out[i] = 2 * i;");
    ASSERT_TRUE(run().hasChangedOutput());
    selection().run()->acceptOutput();
    tuneVersion("for (int k = 0; k < 2000; ++k) out[i] = 2 * i;");
    EXPECT_CONTAINS(verdict(), "Same output as version 2.");
    EXPECT_CONTAINS(verdict(), "slower than it");
}

TEST_F(EditLoop, ASweepTunesEachSizeAndTimesEveryWinnerAtAll)
{
    open(writeSizedProblem("out[i] = i;"));
    setMode(Mode::Full);
    models().sweep.start({{"n", "8"}});
    EXPECT_CONTAINS(said(), "from 2 to");
    models().sweep.start({{"n", "8, 4"}});
    ASSERT_TRUE(waitUntil([&] { return !models().sweep.isRunning(); }));
    const SweepTimes* times = models().sweep.times();
    ASSERT_TRUE(times) << said();
    EXPECT_EQ(times->sizes.join(' ').toStdString(), "4 8");
    EXPECT_GT(times->ms.at(1).at(0), 0);
    EXPECT_EQ(target()->runs().size(), 2U);
    EXPECT_TRUE(target()->request().settings.empty()) << "the kernel's own size stays";

    const SweepTimes before = *times;
    relaunch();
    times = models().sweep.times();
    ASSERT_TRUE(times);
    EXPECT_EQ(times->ms, before.ms);
    EXPECT_EQ(times->conclusion(), before.conclusion());
    EXPECT_EQ(times->lists.at("n"), "8, 4");
    writeSizedProblem("out[i] = 2 * i;");
    EXPECT_TRUE(waitUntil([&] { return !models().sweep.times(); })) << "an edit makes it untrue";
}

TEST_F(EditLoop, ARewriteThatLosesToAnEarlierRunSaysSo)
{
    open(writeRecording("r.csv", 4, 1, 2));
    const RunPointer plain = selection().run();
    const auto warningsWithRewriteAt = [&](double ms) {
        ndtune::Run rewritten = plain->index().run();
        rewritten.result->best = withRecipe(rewritten.result->best, "noalias");
        rewritten.result->bestMs = ms;
        const RunDocument tried(RunIndex(rewritten), RunDocument::State::Ended, plain->origin());
        return describeVerdict(*target(), &tried).warnings.join('\n').toStdString();
    };
    EXPECT_CONTAINS(warningsWithRewriteAt(2), "another run reached 1.00 ms with {2,1,1}");
    EXPECT_LACKS(warningsWithRewriteAt(1), "another run");
}

TEST_F(EditLoop, WhatWasMeasuredByHandOutlastsARestart)
{
    const Configuration two{.lws = {2, 1, 1}};
    const auto samplesAfterMeasuringAndRestarting = [&] {
        measuring().measure({two});
        settle();
        relaunch();
        return run().index().times(run().index().run().find(two).value()).count;
    };
    open(writeProblem("out[i] = i;"));
    const std::size_t once = samplesAfterMeasuringAndRestarting();
    EXPECT_GT(samplesAfterMeasuringAndRestarting(), once);

    // A journal that the user has opened stays as it is.
    models().exports.saveRuns(path("run.jsonl"), selection().shownRuns());
    settle();
    const std::string saved = m_scratch.read("run.jsonl");
    open(m_scratch.path("run.jsonl"));
    EXPECT_GT(samplesAfterMeasuringAndRestarting(), 2 * once);
    EXPECT_EQ(target()->kind(), TargetDocument::Kind::Journal);
    EXPECT_EQ(m_scratch.read("run.jsonl"), saved);
}

} // namespace

} // namespace ndtune::test
