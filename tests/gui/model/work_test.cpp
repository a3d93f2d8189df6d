#include "engine/qt/qtext.h"
#include "engine/qt/wording.h"
#include "engine/search/journal.h"
#include "engine/table/formats.h"
#include "gui/model/verdicttext.h"
#include "tests/gui/model/modelfixture.h"

#include <QFile>
#include <QIODevice>

namespace ndtune::test {

namespace {

using Work = ModelFixture;

TEST_F(Work, ARecordedSpaceOpensWholeAndItsWinnerHasOneTimeEverywhere)
{
    open(m_sample);
    ASSERT_TRUE(run().hasChoice());
    EXPECT_GE(run().index().size(), run().info().space->size());
    const std::size_t winner = run().index().winner().value();
    EXPECT_EQ(run().index().times(winner).median, run().result()->bestMs);
    EXPECT_EQ(run().index().workingMs(run().index().baseline()), run().result()->baselineMs);
    EXPECT_EQ(run().index().speedup(winner), run().result()->speedup);
    const VerdictText text = describeVerdict(*target(), &run());
    EXPECT_CONTAINS(text.subject.toStdString(), "transpose_3840x2160, 3840×2160 on NVIDIA H100");
    EXPECT_CONTAINS(text.detail.toStdString(), timeText(run().index().workingMs(winner)).toStdString());
}

TEST_F(Work, ADocumentHoldsItsProblemSoMeasuringAndRowsReadNoFile)
{
    open(writeProblem("out[i] = i;"));
    const RunPointer plan = selection().run();
    ASSERT_TRUE(plan->info().target.problem);
    EXPECT_EQ(plan->info().target.problem, target()->request().problem);
    tune();
    EXPECT_EQ(run().info().target.problem, plan->info().target.problem);
}

TEST_F(Work, AComparisonEndsWhenAnotherKernelIsShown)
{
    open(writeRecording("a.csv", 1, 2, 4));
    const RunPointer first = selection().run();
    open(writeRecording("b.csv", 3, 2, 4));
    selection().compareWith(first);
    ASSERT_EQ(selection().otherRun(), first);
    open(m_sample);
    EXPECT_EQ(selection().otherRun(), nullptr);
}

TEST_F(Work, AKernelWithParametersIsPlannedWhateverTableIsInFront)
{
    openTable("mali.csv", "a_g76_MP12;4;1;1\n");
    writeProblem("out[i] = i + 0 * STEP;");
    open(m_scratch.write("p.toml", "[parameters]\nSTEP = [1, 2]\n" + m_scratch.read("k.toml")));
    ASSERT_TRUE(selection().run()) << said();
    EXPECT_TRUE(run().info().baseline.parameters.contains("STEP"));
    tables().addNew(jsonFormat());
    EXPECT_TRUE(waitUntil([&] { return selection().run() != nullptr; }));
    EXPECT_EQ(target()->failure().toStdString(), "");
}

TEST_F(Work, ARecordedSpaceOpensWholeWithAnAclTableInFront)
{
    openTable("mali.csv", "a_g76_MP12;4;1;1\n");
    open(sourcePath("resources/samples/direct_conv3_56x56x64.csv"));
    EXPECT_EQ(run().info().space->size(), 299U);
}

TEST_F(Work, AResultDoesNotEnterAnotherDevicesTableUnasked)
{
    openTable("mali.csv", "a_g76_MP12;4;1;1\n");
    open(writeRecording("a.csv", 1, 2, 4));
    models().rows.addWinners(tables().current());
    EXPECT_CONTAINS(said(), "mali.csv has rows for g76_MP12, and this result was measured on gpu");
    EXPECT_EQ(tables().table()->size(), 1U);
    choose("Add It Anyway");
    EXPECT_CONTAINS(said(), "Added 1 row to mali.csv");
    EXPECT_EQ(tables().table()->size(), 2U);
}

TEST_F(Work, EveryMarkedLaunchGivesARow)
{
    std::vector<Selection::Marked> marked;
    for (const char* name : {"a.csv", "b.csv", "c.csv", "d.csv"}) {
        open(writeRecording(name, 1, 2, 4));
        marked.push_back({target(), {}});
    }
    selection().mark(marked);
    models().rows.addWinners(tables().current());
    EXPECT_EQ(tables().table()->size(), 4U);
}

TEST_F(Work, AKernelSourceOpensTheProblemBesideIt)
{
    const std::string problem = writeProblem("out[i] = i;", "mine");
    m_scratch.write("other.toml",
                    "# not for k.cl\n[buffers.out]\ntype = 'int'\ncount = 4\n[[stages]]\nsource = 'o.cl'\n"
                    "kernel = 'o'\nglobal = [4]\nargs = ['out']\n");
    m_scratch.write("o.cl", "kernel void o(global int* out) { out[0] = 1; }");
    open(m_scratch.path("k.cl"));
    ASSERT_EQ(work().targets().size(), 1U);
    EXPECT_EQ(target()->name().toStdString(), "mine");
}

TEST_F(Work, ARestartBringsBackTheWorkItsRunsAndTheSelection)
{
    open(m_sample);
    open(writeSizedProblem("out[i] = i;"));
    target()->changeSetting("n", "16");
    tune();
    const Configuration best = run().result()->best;
    selection().select({.lws = {2, 1, 1}});
    selection().run()->togglePinned({.lws = {4, 1, 1}});

    relaunch();
    ASSERT_EQ(work().targets().size(), 2U);
    EXPECT_TRUE(work().targets()[0]->runs().at(0)->hasChoice());
    ASSERT_TRUE(selection().run());
    EXPECT_EQ(target()->request().settings.at("n"), "16");
    EXPECT_TRUE(run().result()->best == best);
    EXPECT_EQ(selection().configuration()->lws, (Size3{2, 1, 1}));
    EXPECT_EQ(run().pinned().size(), 1U);
    EXPECT_TRUE(measuring().isPossible());

    work().close(target());
    relaunch();
    EXPECT_EQ(work().targets().size(), 1U);
}

TEST_F(Work, WorkThatIsGoneOrDamagedIsReportedAndANewerListIsLeftAlone)
{
    open(writeRecording("a.csv", 1, 2, 4));
    const QString journal = run().origin().journal;
    shutDown();
    QFile::remove(journal);
    relaunch();
    EXPECT_CONTAINS(said(), "could not be brought back");
    EXPECT_EQ(work().targets().size(), 1U);

    shutDown();
    QFile list(journalFolder() + "/work.json");
    ASSERT_TRUE(list.open(QIODevice::WriteOnly));
    list.write(R"({"version": 2})");
    list.close();
    relaunch();
    EXPECT_CONTAINS(said(), "newer NDTune");
    open(m_sample);
    shutDown();
    EXPECT_EQ(list.size(), 14);
}

/// PoCL offers two devices with different names when it is asked to.
class TwoDevices : public ModelFixture {
protected:
    TwoDevices() { ::setenv("POCL_DEVICES", "pthread basic", 1); }
    ~TwoDevices() override { ::unsetenv("POCL_DEVICES"); }

    /// A search that cannot end by itself.
    void beginEndlessSearch()
    {
        ASSERT_EQ(devices().all().size(), 2U);
        open(writeProblem("do out[i] = i; while (size == 8);"));
        tuning().setOptions({.mode = Mode::Full, .timeoutSeconds = 3600});
        tuning().tune(target());
        ASSERT_TRUE(waitUntil([&] { return tuning().liveRun() && tuning().liveRun()->index().size() > 0; }));
    }
};

TEST_F(TwoDevices, ARunStaysInViewAndResumesOnlyWhereItBegan)
{
    beginEndlessSearch();
    const RunPointer begun = selection().run();
    const std::string first = begun->info().device.name;
    devices().use({}, "1");
    tuning().stop(*target());
    ASSERT_TRUE(waitUntil([&] { return !target()->plans().empty(); }));
    ASSERT_NE(devices().chosen()->name, first);
    ASSERT_EQ(selection().run(), begun);
    EXPECT_CONTAINS(describeVerdict(*target(), begun.get()).subject.toStdString(), first);

    tuning().setOptions({.timeoutSeconds = 3});
    tuning().resume(target(), begun);
    EXPECT_CONTAINS(said(), "began on " + first);
    EXPECT_FALSE(tuning().isQueued(*target()));
    choose("Switch and Resume");
    settle();
    ASSERT_EQ(target()->runs().size(), 1U);
    EXPECT_FALSE(target()->runs()[0]->isInterrupted()) << said();
    EXPECT_EQ(readJournal(begun->origin().journal.toStdString()).runs.size(), 1U);
}

} // namespace

} // namespace ndtune::test
