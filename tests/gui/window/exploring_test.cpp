#include "tests/gui/window/windowfixture.h"

#include "gui/plots/chartpanel.h"
#include "gui/plots/resultsmodel.h"
#include "gui/shell/kernelworkspace.h"
#include "gui/space/comparepanel.h"
#include "gui/space/heatmap.h"
#include "gui/space/spacepanel.h"
#include "gui/widgets/detailtabs.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QTabWidget>
#include <QTableView>
#include <QTest>
#include <QTreeWidget>
#include <QTreeWidgetItem>
#include <QTreeWidgetItemIterator>
#include <QWidget>

namespace ndtune::test {
namespace {

TEST_F(Window, TheStartPagesSampleFillsTheMapAndTheMouseAndKeysSelect)
{
    find<QAbstractButton>("map").click();
    settle();
    ASSERT_TRUE(labelComesToShow("verdict", "faster"));
    auto& space = find<SpacePanel>();
    space.refresh();
    const auto [winnerCell, glyph] = space.map().image().markers.back();
    EXPECT_EQ(glyph, Glyph::Winner);
    EXPECT_TRUE(space.grid().configurationAt(run().index(), winnerCell) == run().result()->best);

    HeatMap& plot = space.map();
    QTest::mouseClick(&plot, Qt::LeftButton, {}, space.map().centreOf({2, 3}));
    EXPECT_EQ(selection().configuration()->lws, (Size3{2, 3, 1}));
    QTest::keyClick(&plot, Qt::Key_Right);
    EXPECT_EQ(selection().configuration()->lws, (Size3{3, 3, 1}));
    QTest::keyClick(&plot, Qt::Key_Up, Qt::ShiftModifier);
    QTest::keyClick(&plot, Qt::Key_Right, Qt::ShiftModifier);
    QTest::keyClick(&plot, Qt::Key_Return);
    settle();
    for (const Size3& lws : {Size3{3, 3, 1}, {3, 4, 1}, {4, 3, 1}, {4, 4, 1}})
        EXPECT_GE(run().index().times(run().index().run().find({.lws = lws}).value()).count, 9U);
    EXPECT_CONTAINS(space.map().describe({space.grid().width() - 1, space.grid().height() - 1}).toStdString(),
                    "illegal");
}

TEST_F(Window, TheResultsModelHoldsUpWhileASearchStreamsInAndSortsAndCopies)
{
    open(sourcePath("resources/samples/gemm_4x4_192x784.csv"));
    action("Results").trigger();
    auto& view = find<QTableView>("Results");
    auto& model = static_cast<ResultsModel&>(*view.model());
    const QAbstractItemModelTester results(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);

    setMode(Mode::Full);
    tune();
    ASSERT_TRUE(waitUntil([&] {
        return model.rowCount() == static_cast<int>(run().index().size()) && view.currentIndex().isValid() &&
               model.configuration(view.currentIndex().row()) == selection().configuration();
    }));
    EXPECT_TRUE(model.configuration(0) == run().index().trial(*run().index().fastest()).configuration);
    // Only the rows whose times change are sorted anew.
    measuring().measure({model.configuration(0), model.configuration(70)});
    settle();
    model.show(selection().run());
    for (int row = 1; row < model.rowCount(); ++row)
        EXPECT_LE(run().index().workingMs(model.configuration(row - 1)),
                  run().index().workingMs(model.configuration(row)));
    view.sortByColumn(model.medianColumn(), Qt::DescendingOrder);
    EXPECT_EQ(model.configuration(0).lws, (Size3{1, 1, 1}));
    EXPECT_TRUE(model.configuration(view.currentIndex().row()) == selection().configuration())
        << "the selection follows its row";

    view.selectRow(0);
    EXPECT_EQ(selection().configuration()->lws, (Size3{1, 1, 1}));
    view.actions().first()->trigger();
    EXPECT_CONTAINS(QApplication::clipboard()->text().toStdString(), "Status\n1\t1\t");
}

TEST_F(Window, ASavedRunReopensAsItWasAndADamagedOneSaysWhatWasDropped)
{
    open(m_sample);
    tune();
    auto& space = find<SpacePanel>();
    action("Predict Untried Cells").trigger(); // off, because predictions arrive in their own time
    space.refresh();
    const MapImage live = space.map().image();
    models().exports.saveRuns(path("run.jsonl"), selection().shownRuns());
    settle();
    open(m_scratch.path("run.jsonl"));
    ASSERT_EQ(target()->kind(), TargetDocument::Kind::Journal);
    space.refresh();
    EXPECT_TRUE(space.map().image().colours == live.colours);
    EXPECT_TRUE(space.map().image().markers == live.markers);

    models().exports.exportRuns("t4", path("t4.json"), selection().shownRuns());
    settle();
    const std::size_t trials = run().index().size();
    open(m_scratch.path("t4.json"));
    EXPECT_EQ(target()->kind(), TargetDocument::Kind::PeerResults);
    EXPECT_EQ(run().index().size(), trials);

    const std::string whole = m_scratch.read("run.jsonl");
    const std::size_t cut = whole.rfind('\n', whole.size() * 9 / 10) + 5;
    open(m_scratch.write("cut.jsonl", whole.substr(0, cut)));
    EXPECT_CONTAINS(banner(), "cut.jsonl:");
    EXPECT_TRUE(run().isInterrupted());
    EXPECT_GT(run().index().size(), 0U);
}

TEST_F(Window, TwoRunsGiveARatioMapAndTheCostOfEachWinner)
{
    const auto recorded = [&](const std::string& name, const std::string& times) {
        open(m_scratch.write(name, "# gws: 4,1,1\nlws_x,lws_y,lws_z,status,times_ms\n0,0,0,ok,9\n" + times));
        tune();
        return selection().run();
    };
    setMode(Mode::Full);
    const RunPointer first = recorded("a.csv", "1,1,1,ok,1\n2,1,1,ok,2\n4,1,1,ok,4\n");
    const RunPointer second = recorded("b.csv", "1,1,1,ok,3\n2,1,1,ok,2\n4,1,1,ok,4\n");
    selection().compareWith(first);
    EXPECT_EQ(winnerCost(first->index(), second->index()).toStdString(), "{1,1,1} takes 1.50× the winner's time");
    EXPECT_EQ(winnerCost(second->index(), first->index()).toStdString(), "{2,1,1} takes 2.00× the winner's time");
    auto& space = find<SpacePanel>();
    space.refresh();
    const GridCell cell = space.grid().cellOf(second->index(), {.lws = {1, 1, 1}}).value();
    EXPECT_NEAR(space.map().image().scale.high, 3, 1e-4);
    EXPECT_GT(qRed(space.map().image().colours.pixel(cell.x, cell.y)),
              2 * qBlue(space.map().image().colours.pixel(cell.x, cell.y)));

    measuring().chooseBaseline(Configuration{.lws = {4, 1, 1}});
    EXPECT_TRUE(labelComesToShow("verdict", "2.00× against your baseline"));
}

TEST_F(Window, EveryPlotDrawsAndExports)
{
    open(m_sample);
    tune();
    action("Samples").trigger();
    auto& charts = dynamic_cast<ChartPanel&>(*m_window->kernel().details().openPage());
    for (const ChartKind kind : {ChartKind::Drift, ChartKind::Samples, ChartKind::Volume, ChartKind::Progress}) {
        charts.showChart(kind);
        EXPECT_GE(charts.chart().series.size(), 2U) << static_cast<int>(kind);
    }
    action("Ranking").trigger();
    EXPECT_GE(dynamic_cast<ChartPanel&>(*m_window->kernel().details().openPage()).chart().series.size(), 2U);
    for (const auto& [name, start] : {std::pair("p.png", "\x89PNG"), {"p.pdf", "%PDF"}, {"p.csv", "series,"}}) {
        charts.exportTo(path(name));
        settle();
        EXPECT_TRUE(m_scratch.read(name).starts_with(start)) << name;
    }
    auto& space = find<SpacePanel>();
    space.refresh();
    space.exportTo(path("map.csv"));
    settle();
    EXPECT_CONTAINS(m_scratch.read("map.csv"), "0,0,driver's choice,ok,");
    charts.exportTo(path("missing/p.png"));
    settle();
    EXPECT_CONTAINS(banner(), "Cannot write");
}

TEST_F(Window, SeveralEntriesQueueAndTheFilterNarrowsTheTree)
{
    for (const char* sample : {"sobel3_1920x1080", "gemm_4x4_192x784", "sobel3_3840x2160"})
        open(sourcePath("resources/samples/") + sample + ".csv");
    find<QLineEdit>("Filter the kernels").setText("sobel3_");
    auto& tree = find<QTreeWidget>("Kernels");
    QTreeWidgetItemIterator first(&tree, QTreeWidgetItemIterator::NotHidden | QTreeWidgetItemIterator::Selectable);
    tree.setCurrentItem(*first);
    (*++first)->setSelected(true);
    tune();
    ASSERT_EQ(tree.selectedItems().size(), 2);
    for (const QTreeWidgetItem* item : tree.selectedItems()) {
        EXPECT_TRUE(item->text(1).endsWith("×")) << item->text(0).toStdString();
        EXPECT_EQ(item->childCount(), 2) << "the whole space, and the search";
    }
}

TEST_F(Window, MarkupInNamesStaysTextAndTheWindowFitsASmallScreen)
{
    open(m_scratch.write("<b>x&y.csv", "# device: <i>gpu\nMODE,status,times_ms\n<u>a,ok,2\n<u>b,ok,1\n"));
    tune();
    ASSERT_TRUE(labelComesToShow("verdict", "faster"));
    int seen = 0;
    for (const QLabel* label : m_window->findChildren<QLabel*>()) {
        if (label->text().contains("<u>") || label->text().contains("<b>x")) {
            EXPECT_EQ(label->textFormat(), Qt::PlainText);
            ++seen;
        }
    }
    EXPECT_GT(seen, 0);
    EXPECT_CONTAINS(find<QTreeWidget>("Kernels").currentItem()->toolTip(0).toStdString(), "&lt;b&gt;x&amp;y");
    EXPECT_LE(m_window->minimumSizeHint().width(), 1366);
    EXPECT_LE(m_window->minimumSizeHint().height(), 700);
}

} // namespace
} // namespace ndtune::test
